package secret

import "strings"

// This file finds the numbers of payment cards. One number in ten has a right check digit, so a card must also have
// an issuer's prefix and length, stand alone, and not be called an id. No timestamp of our time has such a prefix.

const (
	shortestCard   = 13
	cardSeparators = " -+" // a form writes a space as +
)

var (
	writtenCard = pattern(`^(?:\d{13,19}|\d{4}(?:[ +-]\d{4}){3}|\d{4}[ +-]\d{6}[ +-]\d{4,5})\b`)
	issuedCard  = pattern(`^(?:(?:4\d|5[0-8]|2[2-7]|35|6[0-57])\d{14}|3[47]\d{13}|3[0689]\d{12}(?:\d\d)?|62\d{17})$`)
	calledID    = pattern(`(?:(?:\b|_)(?i:id)|[a-z](?:Id|ID))s?"?\s*[:=>]\s*\[?"?$`)
	goesOn      = pattern(`^[.-]\w`)
)

func findCards(text string) (spans []span) {
	for at := 0; at+shortestCard <= len(text); at++ {
		if !mayStartCard(text, at) {
			continue
		}
		written := writtenCard.FindString(text[at:])
		end := at + len(written)
		if isCard(written) && !goesOn.MatchString(text[end:]) && !calledID.MatchString(before(text, at)) {
			spans = append(spans, span{start: at, end: end, name: "card number", inPlace: true})
		}
	}
	return spans
}

// mayStartCard is the sign of a card.
func mayStartCard(text string, at int) bool {
	if text[at] < '2' || text[at] > '6' || at > 0 && (isAlphanumeric(text[at-1]) || strings.IndexByte("_-.", text[at-1]) >= 0) {
		return false
	}
	return strings.Trim(text[at:at+shortestCard], "0123456789"+cardSeparators) == ""
}

func isCard(written string) bool {
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune(cardSeparators, r) {
			return -1
		}
		return r
	}, written)
	return issuedCard.MatchString(digits) && hasCheckDigit(digits)
}

// hasCheckDigit is Luhn's test (ISO/IEC 7812-1).
func hasCheckDigit(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit *= 2
		}
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}
