package secret

import "strings"

// A sieve tells in a few steps that a text lacks a sign, where a search would read the whole text for each. It has a bit
// for each pair of neighbouring bytes, whatever their case. Pairs share bits, so it may also let a sign through in vain.
type sieve [1024 / 64]uint64

func sieveOf(text string) (s sieve) {
	for i := 1; i < len(text); i++ {
		bit := pairBit(text[i-1], text[i])
		s[bit/64] |= 1 << (bit % 64)
	}
	return s
}

// pairBit keeps the five bits that tell letters apart.
func pairBit(first, second byte) uint { return uint(first%32)*32 + uint(second%32) }

// mayHave is true if the text has the sign, in any case.
func (s *sieve) mayHave(sign string) bool {
	for i := 1; i < len(sign); i++ {
		bit := pairBit(sign[i-1], sign[i])
		if s[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}

// hasAny reports whether the text, which must be the sieve's, has one of the signs as it is written.
func (s *sieve) hasAny(text string, signs []string) bool {
	for _, sign := range signs {
		if s.mayHave(sign) && strings.Contains(text, sign) {
			return true
		}
	}
	return false
}
