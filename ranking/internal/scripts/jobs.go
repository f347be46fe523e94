package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Holding is one worker's claim on one job.
type Holding struct {
	keys.Jobs
	Subject, Holder string
	LeaseMicros     int64
	// IsRequest is set if a caller waits, who is owed a whole pass even if another takes the job over or ends it.
	IsRequest bool
}

// Lease takes a job. It replies with whether it did, whether another pass must follow this one, and the progress.
// A request makes the job if there is none, and takes it from any holder. For others its lease must have run out.
type Lease struct {
	Window
	Holding
	// OnlySooner keeps a lease that runs out before the new one would.
	OnlySooner bool
}

// Offer stores a job that is due at once. One that is there keeps its lease, and is owed another pass.
type Offer struct {
	Window
	keys.Jobs
	Subject string
}

// Advance saves a job's progress and renews its lease, or ends it. It replies with whether the caller still held it.
type Advance struct {
	Window
	Holding
	Done, Again bool
	Position    string
}

// Due replies, for each kind of job, with the subjects of a few whose leases have run out.
type Due struct {
	Leases []keys.Key
	Count  int
}
