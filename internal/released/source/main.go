// Command source prints the folder that holds the last release's files, for scripts.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/tiebreak/tiebreak/internal/released"
)

func main() {
	source, err := released.Source(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(source)
}
