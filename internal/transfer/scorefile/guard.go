package scorefile

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A spreadsheet runs a cell that starts with one of these; Japanese ones also take the wide forms.
const formulaStarts = "=+@＝＋－＠-"

var (
	// A spreadsheet saves a long numeric id like this, which merges the players who share its first digits.
	roundedID = regexp.MustCompile(`^\d([.,]\d+)?E\+\d\d$`)

	// In many countries a spreadsheet splits a line at its semicolons, whatever quotes stand further left.
	innerFormula        = regexp.MustCompile(`;(['" ]*[` + formulaStarts + `])`)
	guardedInnerFormula = regexp.MustCompile(`;'(['" ]*[` + formulaStarts + `])`)
	escapedSemicolons   = strings.NewReplacer(`\\`, `\\`, `\u003b`, ";")
)

// guard puts an apostrophe before text that a spreadsheet would run or that reading would trim or refuse, and before text
// that already looks guarded. A formula after a semicolon gets one more, which the first marks as not the user's own.
func guard(text string) string {
	if text = innerFormula.ReplaceAllString(text, ";'$1"); needsGuard(text) {
		return "'" + text
	}
	return text
}

// unguard inverts guard, and trims any other cell. A name such as 't Hooft keeps its apostrophe.
func unguard(cell string) string {
	if text, guarded := strings.CutPrefix(cell, "'"); guarded && needsGuard(text) {
		return guardedInnerFormula.ReplaceAllString(text, ";$1")
	}
	return strings.TrimSpace(cell)
}

func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "'")
	first, _ := utf8.DecodeRuneInString(text)
	return text != "" && strings.ContainsRune(formulaStarts, first) || text != strings.TrimSpace(text) ||
		roundedID.MatchString(text) || guardedInnerFormula.MatchString(text)
}

// guardJSON keeps the value the same for any reader of JSON.
func guardJSON(text string) string { return innerFormula.ReplaceAllString(text, `\u003b$1`) }

// unguardJSON brings metadata back under its limit.
func unguardJSON(text string) string {
	if !strings.Contains(text, `\u003b`) {
		return text
	}
	return escapedSemicolons.Replace(text)
}
