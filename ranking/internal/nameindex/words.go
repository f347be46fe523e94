package nameindex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Words are the distinct words of a name or a search, folded and sorted. None has a space or a control character.
type Words []string

// WordsOf takes each run of letters and digits as a word, and each emoji or like symbol.
// A text with neither, such as ":-)", is split at its spaces.
func WordsOf(text string) Words {
	folded := fold(text)
	words := strings.FieldsFunc(folded, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	for _, r := range folded {
		if unicode.Is(unicode.So, r) {
			words = append(words, string(r))
		}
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
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	bare := strings.Map(func(r rune) rune {
		if isIgnored(r) {
			return -1
		}
		return unicode.ToLower(r) // folding swaps the two cases of Cherokee
	}, caseFolder.String(norm.NFKD.String(text)))
	return norm.NFC.String(plainLetters.Replace(bare))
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
