package transfer

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

func (c *ImportCommand) readFile(ctx context.Context, checker *checker, stderr io.Writer) (err error) {
	file := os.Stdin
	if c.File != "-" {
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	bar := progress.Start(stderr, "Checking", info.Size())
	defer bar.Stop()

	// A read of a terminal or a pipe can wait for ever, and an interrupt must not wait with it.
	content, feed := io.Pipe()
	defer func() { _ = content.Close() }()
	defer context.AfterFunc(ctx, func() { _ = feed.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(feed, file)
		_ = feed.CloseWithError(err)
	}()
	return checkRows(io.TeeReader(content, bar), c.Options, checker)
}

func checkRows(content io.Reader, options scorefile.Options, checker *checker) error {
	reader, err := scorefile.NewReader(content, &checker.board.Settings, options)
	for err == nil {
		var row scorefile.Row
		if row, err = reader.Read(); err == nil {
			err = checker.add(row, reader.Place)
		} else if problem, ok := errors.AsType[*scorefile.Problem](err); ok {
			checker.problems.add(problem)
			err = nil
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	checker.notes, checker.warnings = reader.Notes(), reader.Warnings()
	return nil
}
