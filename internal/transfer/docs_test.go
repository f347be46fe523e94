package transfer_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheRaceInTheDocs(t *testing.T) {
	r := start(t)
	page, err := os.ReadFile("../../docs/race.md")
	require.NoError(t, err)
	block := func(kind string) string {
		return r.file(string(regexp.MustCompile("(?s)```" + kind + "\n(.*?)```").FindSubmatch(page)[1]))
	}
	files, written := strings.NewReplacer("results.csv", block("csv"), "boards.yaml", block("yaml"), "'", ""), map[string]string{}
	for _, command := range regexp.MustCompile(`(?m)^tiebreak ([^>\n]*)(?:> (.*))?`).FindAllStringSubmatch(strings.ReplaceAll(string(page), "\\\n", ""), -1) {
		args := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(command[1], -1)
		for i := range args {
			args[i] = files.Replace(args[i])
		}
		stdout, stderr, err := r.run(args...)
		require.NoError(t, err, stderr)
		written[command[2]] = timestamps.ReplaceAllString(stdout, "")
	}
	require.Equal(t, "\ufeffrank,playerId,name,score,achievedAt,metadata,category,club,display\n"+
		"1,10k:7,Bo Bee,3730.5,,,M40,Foxes,1:02:10.5\n2,10k:31,Cy Cat,3730.5,,,M40,Owls,1:02:10.5\n"+
		"3,10k:90,Ed Eel,4500.0,,,M40,,1:15:00.0\n", written["m40.csv"])
	require.Equal(t, "\ufeffrank,playerId,score,achievedAt,metadata,display\n1,Owls,7328.5,,,2:02:08.5\n2,Foxes,7570.5,,,2:06:10.5\n", written["clubs.csv"])
}
