package nameindex

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Words are the distinct words of a name or a search, folded and sorted. None has a space or a control character.
type Words []string

// symbol matches a flag, which is two letters of their own kind, or any other emoji or like symbol.
var symbol = regexp.MustCompile(`[🇦-🇿]{2}|\p{So}`)

// blanks part words though they are invisible: the zero-width space, and the Hangul fillers once they are decomposed.
const blanks = "\u200b\u115f\u1160"

// WordsOf takes each run of letters and digits as a word, and each emoji or like symbol.
// A text with neither, such as ":-)", is split at its spaces.
func WordsOf(text string) Words {
	folded := fold(text)
	words := strings.FieldsFunc(folded, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	if !isASCII(folded) {
		words = append(words, symbol.FindAllString(folded, -1)...)
	}
	if len(words) == 0 {
		words = strings.FieldsFunc(folded, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Match reports whether there are words, and each starts one of the name's.
func (w Words) Match(name string) bool {
	own := WordsOf(name)
	for _, start := range w {
		if !slices.ContainsFunc(own, func(word string) bool { return strings.HasPrefix(word, start) }) {
			return false
		}
	}
	return len(w) > 0
}

func (w Words) String() string { return strings.Join(w, " ") }

var caseFolder = cases.Fold() // stateless, so safe for concurrent use

// plainLetters spells the letters that Unicode does not take apart as people type them on another keyboard.
var plainLetters = strings.NewReplacer(
	"ı", "i", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "æ", "ae", "œ", "oe", "ħ", "h", "ŧ", "t", "ŋ", "n",
	"ɓ", "b", "ɗ", "d", "ƙ", "k", "ґ", "г",
	"\u02bb", "'", "\u02bc", "'", // apostrophes that count as letters
	"\u06cc", "\u064a", "\u0649", "\u064a", "\u06a9", "\u0643", // Persian and dotless yeh, and Persian kaf, to Arabic's
)

// fold drops case, accents and width. It composes what is left, so that か does not start が, nor 기 김.
func fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	bare := strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(blanks, r):
			return ' '
		case isIgnored(r):
			return -1
		}
		return r
	}, norm.NFKD.String(text))
	lower := strings.ToLower(caseFolder.String(bare)) // folding swaps the two cases of Cherokee
	return norm.NFC.String(plainLetters.Replace(lower))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// isIgnored holds for accents, the optional vowels of Arabic and Hebrew, and what is invisible.
// The marks of other scripts, such as Devanagari and Thai, are parts of their letters.
func isIgnored(r rune) bool {
	const kanaVoiced, kanaSemiVoiced, arabicStretch = '\u3099', '\u309a', '\u0640'
	if unicode.IsMark(r) {
		return r != kanaVoiced && r != kanaSemiVoiced && unicode.In(r, unicode.Inherited, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew)
	}
	return r == arabicStretch || unicode.Is(unicode.Cf, r)
}
