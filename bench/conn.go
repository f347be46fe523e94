package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"strings"
	"time"
)

// conn repeats one request on a keep-alive connection. The load shares its cores with the
// system that it measures, and net/http's client would cost about as much as the server does.
type conn struct {
	net.Conn
	reader *bufio.Reader
	steps  []*step
	body   bytes.Buffer
}

// step is a connection's own copy of a request.
type step struct {
	request
	checker
	bytes                               []byte
	playerHoles, scoreHoles, tokenHoles [][]byte // slices of bytes
}

func dial(ctx context.Context, addr string, first request) (*conn, error) {
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: tcp, reader: bufio.NewReaderSize(tcp, 16<<10)}
	for r := &first; r != nil; r = r.then {
		wire := []byte(r.wire)
		s := &step{request: *r, bytes: wire, playerHoles: holes(wire, playerHole), scoreHoles: holes(wire, scoreHole)}
		if r.tokens != nil {
			s.tokenHoles = holes(wire, strings.Repeat(tokenFiller, len(r.tokens[0])))
		}
		c.steps = append(c.steps, s)
	}
	return c, c.SetDeadline(time.Now().Add(patience))
}

func holes(wire []byte, hole string) (found [][]byte) {
	for {
		at := bytes.Index(wire, []byte(hole))
		if at < 0 {
			return found
		}
		found = append(found, wire[at:at+len(hole)])
		wire = wire[at+len(hole):]
	}
}

// put writes n at the right of the hole, after padding.
func put(hole []byte, n int, padding byte) {
	for i := len(hole) - 1; i >= 0; i-- {
		hole[i] = byte('0' + n%10)
		if n == 0 && i < len(hole)-1 {
			hole[i] = padding
		}
		n /= 10
	}
}

func (s *step) fill(inputs []row) {
	scorePadding := byte(' ') // JSON has no leading zeros, and Redis takes no leading spaces
	if s.bare {
		scorePadding = '0'
	}
	for i, hole := range s.playerHoles {
		put(hole, inputs[i*len(inputs)/len(s.playerHoles)].player, '0') // a bare list names each player twice
	}
	for i, hole := range s.scoreHoles {
		put(hole, inputs[i*len(inputs)/len(s.scoreHoles)].score, scorePadding)
	}
	for _, hole := range s.tokenHoles {
		copy(hole, s.tokens[inputs[0].player])
	}
}

// exchange sends the request for these players and scores, and checks the answer.
func (c *conn) exchange(inputs []row) error {
	for _, s := range c.steps {
		s.fill(inputs)
		if err := c.roundTrip(s, inputs); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) roundTrip(s *step, inputs []row) error {
	if _, err := c.Write(s.bytes); err != nil {
		return err
	}
	if s.bare {
		return checkIntegers(c.reader, 2*len(inputs))
	}
	if err := readResponse(c.reader, &c.body); err != nil {
		return err
	}
	return s.check(c.body.Bytes(), s.request, inputs)
}

// call sends one request that is not part of a load, and returns the body of its answer.
func (p process) call(ctx context.Context, wire string) ([]byte, error) {
	return p.callWith(ctx, request{wire: wire}, nil)
}

func (p process) callWith(ctx context.Context, r request, inputs []row) ([]byte, error) {
	c, err := dial(ctx, p.addr, r)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	err = c.exchange(inputs)
	return c.body.Bytes(), err
}

// readResponse reads one HTTP/1.1 response into body. Any status but 200 is an error.
func readResponse(r *bufio.Reader, body *bytes.Buffer) error {
	status, length := -1, -1
	for {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return err
		}
		if len(line) == len("\r\n") {
			break
		}
		if status < 0 {
			status = number(line, []byte("HTTP/1.1 "))
		} else if value, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length = number(value, nil)
		}
	}

	body.Reset()
	var err error
	if length >= 0 {
		_, err = io.CopyN(body, r, int64(length))
	} else if _, err = body.ReadFrom(httputil.NewChunkedReader(r)); err == nil {
		_, err = r.Discard(len("\r\n"))
	}
	if err == nil && status != 200 {
		return fmt.Errorf("HTTP status %d: %.300s", status, body.Bytes())
	}
	return err
}
