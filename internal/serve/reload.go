package serve

import (
	"context"
	"os"
)

// ReloadKeys reads --keys-file again, and logs the outcome.
func (s *Server) ReloadKeys() {
	inFile, withdrawn, err := s.auth.Reload()
	if err != nil {
		s.logger.Error("cannot reload --keys-file; the old keys stay in force", "error", err)
		return
	}
	s.logger.Info("reloaded --keys-file", "keys", inFile, "withdrawn", withdrawn)
}

func (s *Server) reloadKeysOn(ctx context.Context, signals <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			s.ReloadKeys()
		}
	}
}
