package nameindex

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func TestWhatAWordIs(t *testing.T) {
	for name, want := range map[string]string{
		"Kim  PARK kim":               "kim park",
		"xX_Sniper42_Xx":              "sniper42 xx",
		"Jean-Luc O’Neil":             "jean luc neil o",
		"🔥Dragon👍🏽":                   "dragon 👍 🔥",
		"❤️❤":                         "❤",
		"山田　太郎":                       "太郎 山田",
		"Olena 🇺🇦🇸🇪":                  "olena 🇸🇪 🇺🇦",
		"\u3164Kim\uffa0Park\u200bJr": "jr kim park",
		"Θρᾴκη":                       "θρακη",
		":-) ???":                     ":-) ???",
		"in\u00advis\u200dible":       "invisible",
		" \u00a0\u0301":               "",
		"":                            "",
	} {
		assert.Equal(t, want, WordsOf(name).String(), name)
	}
}

func TestWhatFindsAName(t *testing.T) {
	for name, texts := range map[string][]string{
		"Zoë Ångström":      {"zoe", "ANG", "ang z", "Zoe\u0308", "ｚｏｅ", "zoe, zoe!"},
		"Strauß":            {"strauss", "STRAUẞ", "straus"},
		"İbrahim Işık":      {"ibrahim isik", "IŞIK", "ıbr"},
		"Οδυσσεύς":          {"ΟΔΥΣΣΕΥΣ", "οδυς"},
		"Søren Łukasz Đặng": {"soren lukasz dang", "SØ"},
		"Ёлка Пётр":         {"елка", "ПЕТ"},
		"مُحَمَّد أحمد":     {"محمد", "احم"},
		"שָׁלוֹם":           {"שלום"},
		"ガンダム":              {"ｶﾞﾝ", "ガ"},
		"김민수":               {"김", norm.NFD.String("김민")},
		"किरण":              {"कि"},
		"น้ำฝน":             {"น้ำ"},
		"ᏣᎳᎩ":               {"ꮳꮃ"},
		"𝓚𝓲𝓶":               {"kim"},
	} {
		for _, text := range texts {
			assert.True(t, WordsOf(text).Match(name), "%s finds %s", text, name)
		}
	}
}

func TestWhatDoesNotFindAName(t *testing.T) {
	for name, texts := range map[string][]string{
		"Kim Park": {"ark", "kim lee", "kimp", "", " ", "*", "k?m"},
		"ガンダム":     {"カ", "カン"},
		"김민수":      {"기", "민수"},
		"किरण":     {"कर", "कु", "रण"},
		"น้ำฝน":    {"นำ"},
		"🔥":        {"👍"},
	} {
		for _, text := range texts {
			assert.False(t, WordsOf(text).Match(name), "%q finds %s", text, name)
		}
	}
}

func TestAnyNameHasWordsThatCanBeStoredAndThatFindIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		runes := make([]rune, 1+random.IntN(6))
		for i := range runes {
			runes[i] = random.Int32N(1 << (7 + random.IntN(11)))
		}
		name := string(runes)
		words := WordsOf(name)
		for _, word := range words {
			require.False(t, word == "" || strings.ContainsFunc(word, func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), "%+q", name)
		}
		require.Equal(t, len(words) > 0, words.Match(name), "%+q", name)
		require.Equal(t, words, WordsOf(norm.NFD.String(name)), "%+q", name)
	}
}
