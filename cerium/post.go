package cerium

import "sync/atomic"

// Post tells a post function about the task that has ended. It is valid until
// the function returns.
type Post struct {
	m    *Manager
	task *task
}

// Param returns the task's parameter i.
func (p *Post) Param(i int) uint32 { return p.task.param(i) }

// Lane returns where the task ran, as an index into [Manager.Lanes].
func (p *Post) Lane() int { return int(p.task.lane) }

func (t *task) param(i int) uint32 { return t.params[:t.nParams:t.nParams][i] }

// runPost calls t's post function, and leaves in m.ready those of the tasks it
// spawned that can start. None starts earlier, so each follows the whole of it.
func (m *Manager) runPost(t *task) {
	m.ready = m.ready[:0]
	m.post.task = t
	t.post(&m.post)
	if m.checking {
		m.postCheck.finish(m)
	}
	m.post.task = nil

	spawned := m.ready
	m.ready = m.ready[:0]
	for _, u := range spawned {
		if atomic.AddInt32(&u.waiting, -1) == 0 {
			m.ready = append(m.ready, u)
		}
	}
}
