package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Holding is one worker's claim on one job.
type Holding struct {
	keys.Jobs
	Subject, Holder string
	LeaseMicros     int64
}

// Lease takes a job. It replies with whether it did, whether another pass must follow this one, and the progress.
type Lease struct {
	Holding
	// IsRequest makes the job if there is none, and takes it from any holder. Otherwise its lease must have run out.
	IsRequest bool
}

// Advance saves a job's progress and renews its lease, or ends it. It replies with whether the caller still held it.
type Advance struct {
	Holding
	Done, Again bool
	Position    string
}

// Due replies, for each kind of job, with the subjects of a few whose leases have run out.
type Due struct {
	Leases []keys.Key
	Count  int
}
