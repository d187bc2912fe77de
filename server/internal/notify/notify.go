//go:build !js

// Package notify tells watchers that something changed, and never what. A
// watcher reads the present state when it gets to it, so a slow one skips
// changes instead of queueing them or holding anyone up.
package notify

import "sync"

// A Signal is ready when there has been a change since it was last received from.
type Signal chan struct{}

// NewSignal returns a signal that is ready, so that a watcher starts by reading.
func NewSignal() Signal {
	s := make(Signal, 1)
	s.Raise()
	return s
}

// Raise makes s ready. It never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// A Board holds signals by topic. The zero value is ready to use.
type Board struct {
	mu     sync.Mutex
	topics map[string]map[Signal]bool
}

// Watch returns a signal for topic, which is raised until stop is called.
func (b *Board) Watch(topic string) (s Signal, stop func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.topics == nil {
		b.topics = map[string]map[Signal]bool{}
	}
	if b.topics[topic] == nil {
		b.topics[topic] = map[Signal]bool{}
	}
	s = NewSignal()
	b.topics[topic][s] = true
	return s, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.topics[topic], s)
		if len(b.topics[topic]) == 0 {
			delete(b.topics, topic)
		}
	}
}

// Raise raises every signal of the topics.
func (b *Board) Raise(topics ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, topic := range topics {
		for s := range b.topics[topic] {
			s.Raise()
		}
	}
}
