package serve

import "github.com/tiebreak/tiebreak/internal/tracing"

// startTracing comes before all that has a closer, so that the store is saved before a collector is waited for.
func (s *Server) startTracing(c *Command) *tracing.Tracer {
	if c.StartTracing == nil {
		return nil
	}
	provider, stop := c.StartTracing(s.logger)
	if provider != nil {
		s.closers = append(s.closers, func() error {
			stop()
			return nil
		})
	}
	return tracing.New(provider)
}
