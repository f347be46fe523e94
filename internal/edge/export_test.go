package edge

import "net"

// ServeConnections is Serve for connections that are not TCP. Stop hangs up on all of them.
func (s *Server) ServeConnections(l net.Listener) (stop func()) {
	s.http.ConnState = nil
	go func() { _ = s.http.Serve(l) }()
	return func() {
		s.closeStreams()
		_ = s.http.Close()
		s.sockets.Wait()
	}
}
