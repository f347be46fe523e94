package faults

import (
	"math"
	"net/http"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

// noRoom lets no byte through. A higher limit can cut a commit's last write short, whose outcome is then rightly unknown.
const noRoom = 0

// limitFileSize makes the server's writes fail beyond that offset of any file, its log included.
func (s *server) limitFileSize(bytes uint64) {
	s.t.Helper()
	var limit syscall.Rlimit
	require.NoError(s.t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	limit.Cur = min(bytes, limit.Max)
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PRLIMIT64, uintptr(s.process.Pid()), syscall.RLIMIT_FSIZE, uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	require.Zero(s.t, errno)
}

// awaitRefusals breaks the disk under load, and requires that the server says so, takes no score, and still reads.
func (l *ledger) awaitRefusals(s *server, w *witness) {
	l.t.Helper()
	s.limitFileSize(noRoom)
	l.awaitMore("refused", &l.refused, 100)
	require.Equal(l.t, http.StatusServiceUnavailable, s.readiness())
	l.awaitMore("read", &w.reads, 3)
}

func (l *ledger) requireAllAnswered() {
	l.t.Helper()
	for _, a := range l.accounts {
		require.False(l.t, a.unanswered, "%s: a score was neither acknowledged nor UNAVAILABLE", a.player)
	}
}

func TestEmbeddedStoreRefusesWritesUntilItsDiskTakesThem(t *testing.T) {
	t.Parallel()
	s := startEmbeddedServer(t, t.TempDir())
	l := newLedger(s)
	witness, viewer := startWitness(s), s.watch(ledgerBoard, accountID(0))

	const outages = 5
	for range outages {
		stop := l.write(s)
		l.awaitAcknowledged(100)
		l.awaitRefusals(s, witness)
		stop()
		l.requireAllAnswered()
		l.requireKept(s)

		acknowledged := l.acknowledged.Load()
		stop = l.write(s)
		l.awaitRefusals(s, witness)
		require.Equal(t, acknowledged, l.acknowledged.Load(), "scores were acknowledged without a disk")
		s.limitFileSize(math.MaxUint64)
		l.awaitAcknowledged(100)
		stop()
		l.requireAllAnswered()
		require.Equal(t, http.StatusOK, s.readiness())
	}
	viewer.requireRight()
	witness.stop()
	l.requireOnlyCountedShown(witness)

	s.reopen()
	l.requireKept(s)
	l.requireRunsSoFar(s)
	t.Logf("outages=%d acknowledged=%d refused=%d reads=%d told=%d", outages, l.acknowledged.Load(), l.refused.Load(), witness.reads.Load(), witness.told.Load())
}

func TestEmbeddedStoreEndedWhileItsDiskFailsKeepsOnlyWhatItAcknowledged(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*server){
		"killed":    func(s *server) { s.process.Kill() },
		"shut down": (*server).shutDown,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startEmbeddedServer(t, t.TempDir())
			l := newLedger(s)
			witness, stop := startWitness(s), l.write(s)
			l.awaitAcknowledged(100)
			l.awaitRefusals(s, witness)
			stop()
			witness.stop()
			l.requireAllAnswered()
			l.requireOnlyCountedShown(witness)

			end(s)
			s.reopen()
			l.requireKept(s)
			l.requireRunsSoFar(s)
		})
	}
}
