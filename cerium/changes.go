package cerium

import (
	"encoding/binary"

	"github.com/dandyscope/dandyscope/cerium/internal/journal"
)

// changeGrain is the unit in which changes are recorded. Single bytes would cut
// every float into pieces that vary from frame to frame.
const changeGrain = 4

// nextChange returns the first run of grains from start on in which the two
// differ, or an empty run. Start is a multiple of changeGrain, or the end.
func nextChange(before, after []byte, start int) (from, to int) {
	n, le := len(before), binary.LittleEndian
	after = after[:n]
	from = start
	for b, a := before[from:], after[from:]; len(b) >= 8 && len(a) >= 8 && le.Uint64(b) == le.Uint64(a); b, a = b[8:], a[8:] {
		from += 8
	}
	if from+changeGrain <= n && le.Uint32(before[from:]) == le.Uint32(after[from:]) {
		from += changeGrain
	}
	to = from
	for to+changeGrain <= n && le.Uint32(before[to:]) != le.Uint32(after[to:]) {
		to += changeGrain
	}
	if n-to < changeGrain && string(before[to:]) != string(after[to:]) {
		to = n
	}
	return from, to
}

// postChecker records what a post function does through an Array's accessors.
type postChecker struct {
	edited []Region
	before []byte // the edited regions as they were, one after another
}

func (p *postChecker) touch(m *Manager, r Region, how access) {
	if how&reads != 0 {
		p.note(m, journal.PostRead, r.span())
	}
	if how == writes {
		p.note(m, journal.PostChange, r.span())
	} else if n := len(p.edited); how&writes != 0 && (n == 0 || p.edited[n-1] != r) {
		p.edited, p.before = append(p.edited, r), append(p.before, r.bytes()...)
	}
}

func (p *postChecker) finish(m *Manager) {
	rest := p.before
	for _, r := range p.edited {
		before, after := rest[:r.size], r.bytes()
		if string(before) == string(after) { // another order of posts may change it
			p.note(m, journal.PostChange, r.span())
		}
		for from, to := nextChange(before, after, 0); from < to; from, to = nextChange(before, after, to) {
			p.note(m, journal.PostChange, r.Bytes(from, to-from).span())
		}
		rest = rest[r.size:]
	}
	p.reset()
}

func (p *postChecker) reset() { p.edited, p.before = p.edited[:0], p.before[:0] }

func (p *postChecker) note(m *Manager, op journal.Op, r journal.Range) {
	log, access := m.journal.Logs[0], journal.Access{Range: r, Task: m.serial(m.post.task), Op: op}
	if n := len(log.Accesses); n == 0 || log.Accesses[n-1] != access {
		log.Accesses = append(log.Accesses, access)
	}
}
