// Package released gives tests and tools the last release, which this tree must stay compatible
// with. It comes from git history, and is kept in the user's cache folder.
package released

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Commit is the last release.
const Commit = "7b71336f2379aea94f9052c51659586aa0eb794a"

// ErrNoHistory means that this is a shallow clone or a source archive, or that git is missing.
var ErrNoHistory = errors.New("the released commit " + Commit[:7] + " is not here: use a full git clone, or run `git fetch --unshallow`")

// Source returns a folder that holds the release's files. Callers share it, and must not write there.
func Source(ctx context.Context) (string, error) {
	root, err := repositoryRoot(ctx)
	if err != nil {
		return "", err
	}
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	// Go's build cache knows a package by its folder, so the folder is always the same.
	source := filepath.Join(cache, "source")
	return source, exclusively(ctx, func() error {
		if _, err := os.Stat(source); err == nil {
			return nil
		}
		return extract(ctx, root, source)
	})
}

// Build compiles the release's server to the file binary, unless that is up to date.
func Build(ctx context.Context, binary string) error {
	source, err := Source(ctx)
	if err != nil {
		return err
	}
	if binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	return exclusively(ctx, func() error {
		_, err := output(ctx, source, "go", "build", "-buildvcs=false", "-o", binary, ".")
		return err
	})
}

// repositoryRoot finds the repository around the working directory, and requires that it has the release.
func repositoryRoot(ctx context.Context) (string, error) {
	root, err := output(ctx, "", "git", "rev-parse", "--show-toplevel")
	if err == nil {
		_, err = output(ctx, "", "git", "cat-file", "-e", Commit)
	}
	if err != nil {
		return "", fmt.Errorf("%w (%w)", ErrNoHistory, err)
	}
	return strings.TrimSpace(string(root)), nil
}

// extract renames the folder into place, so that an interrupted run leaves no half of a release there.
func extract(ctx context.Context, root, source string) error {
	archive, err := output(ctx, root, "git", "archive", "--format=zip", Commit)
	if err != nil {
		return err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	partial := source + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := os.CopyFS(partial, files); err != nil {
		return err
	}
	return os.Rename(partial, source)
}

func output(ctx context.Context, dir, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w: %s", program, args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}
