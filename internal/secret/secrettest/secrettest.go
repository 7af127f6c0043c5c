// Package secrettest plants made-up secrets of the usual forms in text, and looks for them in what comes out.
package secrettest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
)

// A Planter makes secrets, and remembers them. The same seed gives the same secrets.
type Planter struct {
	random *rand.Rand
	// pieces has the form in which each half of a secret was planted. No escaping changes a piece.
	pieces map[string]string
}

// New returns one that has planted nothing.
func New(seed uint64) *Planter {
	return &Planter{rand.New(rand.NewPCG(seed, seed)), map[string]string{}}
}

// Leaks returns the secrets of which the text shows a half, each with its form and its surroundings.
func (p *Planter) Leaks(text string) (leaks []string) {
	for piece, form := range p.pieces {
		if at := strings.Index(text, piece); at >= 0 {
			leaks = append(leaks, fmt.Sprintf("%s in: %s", form, text[max(0, at-120):min(len(text), at+40)]))
		}
	}
	return leaks
}

// Plant fills in each {token}, {password} and {card} of a form. A password has punctuation. It comes escaped as
// {password:json} and as {password:url}.
func (p *Planter) Plant(form string) string {
	return placeholder.ReplaceAllStringFunc(form, func(found string) string { return p.secret(found, form) })
}

var placeholder = regexp.MustCompile(`\{(token|password|card)(:\w+)?\}`)

// PlantEach is [Planter.Plant] for several forms.
func (p *Planter) PlantEach(forms []string) (texts []string) {
	for _, form := range forms {
		texts = append(texts, p.Plant(form))
	}
	return texts
}

func (p *Planter) secret(placeholder, form string) string {
	switch placeholder {
	case "{password}":
		return p.password(form)
	case "{password:url}":
		return url.QueryEscape(p.password(form))
	case "{password:json}":
		return InJSON(p.password(form))
	case "{card}":
		return p.card(form, "")
	case "{card:spaced}":
		return p.card(form, p.pick(" ", "-"))
	}
	return p.piece(form) + p.piece(form)
}

// InJSON returns a text as it is written between the quotes of a JSON string.
func InJSON(text string) string {
	quoted, _ := json.Marshal(text) // every string has a JSON form
	return string(quoted[1 : len(quoted)-1])
}

func (p *Planter) pick(choices ...string) string { return choices[p.random.IntN(len(choices))] }

func (p *Planter) characters(alphabet string, count int) string {
	text := make([]byte, count)
	for i := range text {
		text[i] = alphabet[p.random.IntN(len(alphabet))]
	}
	return string(text)
}

const digits = "0123456789"

func (p *Planter) piece(form string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	piece := p.characters(letters+digits, 3) + p.characters(digits, 1) + p.characters(letters, 4+p.random.IntN(8))
	p.pieces[piece] = form
	return piece
}

func (p *Planter) password(form string) string {
	return p.piece(form) + p.pick(" ", "&", "/", "+", "=", "@", ":", "%", "?", ";", "<", "#", "$", `"`, `\`, "é", "😀") + p.piece(form)
}

func (p *Planter) card(form, separator string) string {
	number := p.pick("42", "51", "55", "22", "60") + p.characters(digits, 13)
	sum := 0
	for i, digit := range number {
		value := int(digit-'0') * (2 - i%2)
		sum += value/10 + value%10
	}
	number += fmt.Sprint((10 - sum%10) % 10)
	written := strings.Join([]string{number[:4], number[4:8], number[8:12], number[12:]}, separator)
	p.pieces[written] = form
	return written
}
