package faults

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

type killMoment int

const (
	underLoad killMoment = iota
	inStartUp
	inSnapshot
	inShutdown
)

// killer ends one server process after another on the same folder. Its sleeps choose a moment, and wait for nothing.
type killer struct {
	*server
	ledger *ledger
	random *rand.Rand
	dir    string

	lastStartUp                                time.Duration
	halfSnapshots, replayed, fresh, told, late int
}

func TestEmbeddedStoreKilledAHundredTimes(t *testing.T) {
	t.Parallel()
	k := &killer{dir: t.TempDir(), random: rand.New(rand.NewPCG(1, 1))}
	k.server = startEmbeddedServer(t, k.dir)
	k.ledger = newLedger(k.server)
	k.shutDown()
	k.timedReopen()

	moments := slices.Concat(
		slices.Repeat([]killMoment{underLoad}, 63), slices.Repeat([]killMoment{inStartUp}, 20),
		slices.Repeat([]killMoment{inSnapshot}, 4), slices.Repeat([]killMoment{inShutdown}, 12))
	k.random.Shuffle(len(moments), func(i, j int) { moments[i], moments[j] = moments[j], moments[i] })
	moments = append(moments, underLoad)
	startUps := 0
	for _, moment := range moments {
		if moment == inStartUp {
			startUps++ // These follow the next kill, when there is something to recover.
			continue
		}
		for !k.killAndAudit(moment, startUps) {
			startUps = 0
			k.late++
			require.Less(t, k.late, len(moments), "every shutdown ends before its kill")
		}
		startUps = 0
	}

	k.ledger.requireKept(k.server)
	k.ledger.requireRunsSoFar(k.server)
	t.Logf("kills=%d (leaving half a snapshot=%d) clean stops=%d acknowledged=%d told=%d; unanswered: saved=%d not saved=%d",
		len(moments), k.halfSnapshots, k.late, k.ledger.acknowledged.Load(), k.told, k.replayed, k.fresh)
	require.Positive(t, k.halfSnapshots, "no kill fell into a snapshot")
	require.Positive(t, k.told, "the subscriber heard nothing")
}

// killAndAudit kills the server under load, then that many more as they start, and checks what the next one holds.
// It reports whether the first was still there to be killed.
func (k *killer) killAndAudit(moment killMoment, startUps int) (wasKilled bool) {
	k.t.Helper()
	isSnapshotting := fileWatch(filepath.Join(k.dir, snapshotFile+".next"))
	witness := startWitness(k.server)
	stopScores, stopBallast := k.ledger.write(k.server), func() {}
	k.ledger.awaitAcknowledged(1 + k.random.IntN(30))
	if moment == inSnapshot {
		stopBallast = churnBallast(k.server)
	}
	k.await(moment, isSnapshotting)
	wasKilled = k.process.Running()
	k.process.Kill()
	stopScores()
	stopBallast()
	witness.stop()
	if isSnapshotting() {
		k.halfSnapshots++
	}

	for range startUps {
		k.spawn()
		k.sleepUpTo(k.lastStartUp)
		require.True(k.t, k.process.Running(), "the server did not open its folder")
	}
	k.timedReopen()
	stored := k.ledger.requireKept(k.server)
	k.ledger.requireNothingGone(witness, stored)
	replayed, fresh := k.ledger.resendUnanswered(k.server, stored)
	k.replayed, k.fresh, k.told = k.replayed+replayed, k.fresh+fresh, k.told+int(witness.told.Load())
	return wasKilled
}

func (k *killer) await(moment killMoment, isSnapshotting func() bool) {
	k.t.Helper()
	if moment == underLoad {
		k.sleepUpTo(2 * time.Millisecond)
		return
	}
	isReplaced := fileWatch(filepath.Join(k.dir, snapshotFile))
	if moment == inShutdown {
		k.beginShutdown()
	}
	// A third come after the new snapshot is in place, as the journals are deleted.
	isEarly := k.random.IntN(3) > 0
	spinUntil(k.t, "a snapshot is written", func() bool { return isEarly && isSnapshotting() || isReplaced() || !k.process.Running() })
	k.sleepUpTo(time.Millisecond)
}

func (k *killer) sleepUpTo(limit time.Duration) {
	time.Sleep(time.Duration(k.random.Float64() * float64(limit)))
}

func (k *killer) timedReopen() {
	k.t.Helper()
	start := time.Now()
	k.reopen()
	k.lastStartUp = time.Since(start)
}
