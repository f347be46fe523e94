package redistest

// Pid returns the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }
