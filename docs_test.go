package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	repository   = os.DirFS(".")
	codeBlock    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	heading      = regexp.MustCompile(`(?m)^#+ ([^\r\n]+)`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
	relativeLink = regexp.MustCompile(`\]\(([^):]+)\)`)
	pageInCode   = regexp.MustCompile(`\bdocs/[\w-]+\.md(#[\w-]+)?`)
)

func glob(t *testing.T, pattern string) []string {
	files, err := fs.Glob(repository, pattern)
	require.NoError(t, err)
	require.NotEmpty(t, files, pattern)
	return files
}

// proseOf returns a page without its code blocks.
func proseOf(t *testing.T, page string) string {
	content, err := fs.ReadFile(repository, page)
	require.NoError(t, err)
	return codeBlock.ReplaceAllString(string(content), "")
}

// checkTarget reports a path from the repository's root that leads nowhere, or whose anchor GitHub gives to no heading there.
func checkTarget(t *testing.T, target string) error {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := fs.Stat(repository, file); err != nil || !hasAnchor {
		return err
	}
	for _, match := range heading.FindAllStringSubmatch(proseOf(t, file), -1) {
		if anchor == strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") {
			return nil
		}
	}
	return fmt.Errorf("%s has no heading for #%s", file, anchor)
}

func TestLinksInTheDocsResolve(t *testing.T) {
	for _, page := range slices.Concat(glob(t, "*.md"), glob(t, "docs/*.md")) {
		for _, link := range relativeLink.FindAllStringSubmatch(proseOf(t, page), -1) {
			target := path.Join(path.Dir(page), link[1])
			if strings.HasPrefix(link[1], "#") {
				target = page + link[1]
			}
			assert.NoError(t, checkTarget(t, target), "a link in %s", page)
		}
	}
}

func TestPagesThatTheCodeNamesExist(t *testing.T) {
	sources := []string{".go", ".lua", ".graphqls", ".js", ".ts", ".tsx", ".html"}
	require.NoError(t, fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "dist"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(sources, path.Ext(file)):
			return nil
		}
		content, err := fs.ReadFile(repository, file)
		for _, target := range pageInCode.FindAllString(string(content), -1) {
			assert.NoError(t, checkTarget(t, target), "named in %s", file)
		}
		return err
	}))
}
