package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"time"
)

// conn repeats one request on a keep-alive connection. The load shares its cores with the
// system that it measures, and net/http's client would cost about as much as the server does.
type conn struct {
	net.Conn
	request request
	reader  *bufio.Reader

	wire                    []byte
	playerHoles, scoreHoles [][]byte // slices of wire
	body                    bytes.Buffer
	checker
}

func dial(ctx context.Context, addr string, r request) (*conn, error) {
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	wire := []byte(r.wire)
	c := &conn{Conn: tcp, request: r, reader: bufio.NewReaderSize(tcp, 16<<10), wire: wire,
		playerHoles: holes(wire, playerHole), scoreHoles: holes(wire, scoreHole)}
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

// exchange sends the request for these players and scores, and checks the answer.
func (c *conn) exchange(inputs []row) error {
	scorePadding := byte(' ') // JSON has no leading zeros, and Redis takes no leading spaces
	if c.request.bare {
		scorePadding = '0'
	}
	for i, hole := range c.playerHoles {
		put(hole, inputs[i*len(inputs)/len(c.playerHoles)].player, '0') // a bare list names each player twice
	}
	for i, hole := range c.scoreHoles {
		put(hole, inputs[i*len(inputs)/len(c.scoreHoles)].score, scorePadding)
	}
	for part := range slices.Chunk(c.wire, len(c.wire)/max(c.request.parts, 1)) {
		if err := c.roundTrip(part, inputs); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) roundTrip(wire []byte, inputs []row) error {
	if _, err := c.Write(wire); err != nil {
		return err
	}
	if c.request.bare {
		return checkIntegers(c.reader, 2*len(inputs))
	}
	if err := readResponse(c.reader, &c.body); err != nil {
		return err
	}
	return c.check(c.body.Bytes(), c.request, inputs)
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
