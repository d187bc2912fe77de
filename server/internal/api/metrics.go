//go:build !js

package api

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"time"
)

// durationBounds are the histogram's buckets, in seconds: from a cached page to a large upload.
var durationBounds = [...]float64{0.005, 0.025, 0.1, 0.5, 2.5, 10, 60}

// metrics counts requests. Its labels come from the route table, so their number is bounded.
type metrics struct {
	mu        sync.Mutex
	requests  map[string]int64
	durations [len(durationBounds)]int64
	timed     int64
	seconds   float64
	in, out   int64
}

func (m *metrics) count(x *exchange, took time.Duration) {
	labels := fmt.Sprintf(`{route=%q,code="%d"}`, x.route, x.status)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.requests == nil {
		m.requests = map[string]int64{}
	}
	m.requests[labels]++
	m.in, m.out = m.in+x.in, m.out+x.out
	if x.status == http.StatusSwitchingProtocols {
		return // a socket's life is no latency
	}
	m.timed++
	m.seconds += took.Seconds()
	for i, bound := range durationBounds {
		if took.Seconds() <= bound {
			m.durations[i]++
		}
	}
}

// An exposition is Prometheus's text format, version 0.0.4.
type exposition struct{ bytes.Buffer }

func (e *exposition) family(name, kind, help string) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
}

func (e *exposition) single(name, kind, help string, value int64) {
	e.family(name, kind, help)
	fmt.Fprintln(e, name, value)
}

func (m *metrics) expose(e *exposition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e.family("dandy_http_requests_total", "counter", "Requests answered.")
	for _, labels := range slices.Sorted(maps.Keys(m.requests)) {
		fmt.Fprintln(e, "dandy_http_requests_total"+labels, m.requests[labels])
	}
	const duration = "dandy_http_request_duration_seconds"
	e.family(duration, "histogram", "Time to answer a request, websockets aside.")
	for i, bound := range durationBounds {
		fmt.Fprintf(e, "%s_bucket{le=\"%g\"} %d\n", duration, bound, m.durations[i])
	}
	fmt.Fprintf(e, "%[1]s_bucket{le=\"+Inf\"} %[2]d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", duration, m.timed, m.seconds)
	e.single("dandy_http_received_bytes_total", "counter", "Bytes of request bodies.", m.in)
	e.single("dandy_http_sent_bytes_total", "counter", "Bytes of response bodies.", m.out)
}

func (a *API) writeMetrics(w http.ResponseWriter, _ *http.Request) error {
	counts, err := a.Store.Counts()
	if err != nil {
		return err
	}
	rooms, people := a.Rooms.Counts()
	a.mu.Lock()
	sockets := a.sockets
	a.mu.Unlock()
	memory := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}}
	runtimemetrics.Read(memory)

	var e exposition
	a.metrics.expose(&e)
	e.single("dandy_traces", "gauge", "Hosted files.", counts.Traces)
	e.single("dandy_live_traces", "gauge", "Streams that have not ended.", counts.Streams)
	e.single("dandy_stored_bytes", "gauge", "Bytes counted against the quota.", counts.Bytes)
	e.single("dandy_quota_bytes", "gauge", "The quota.", counts.Quota)
	e.single("dandy_websockets", "gauge", "Open websockets.", int64(sockets))
	e.single("dandy_rooms", "gauge", "Rooms with people in them.", int64(rooms))
	e.single("dandy_room_people", "gauge", "People in rooms.", int64(people))
	e.single("dandy_room_changes_total", "counter", "Changes of view in rooms.", a.Rooms.Changes.Load())
	e.single("go_goroutines", "gauge", "Goroutines.", int64(runtime.NumGoroutine()))
	e.single("go_memstats_sys_bytes", "gauge", "Memory obtained from the system.", int64(memory[0].Value.Uint64()))
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = e.WriteTo(w) // the client has gone
	return nil
}
