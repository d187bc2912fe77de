//go:build !js

package api

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics counts requests. Its labels come from the route table, so their number is bounded.
type metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations prometheus.Histogram
	in, out   prometheus.Counter
}

func newMetrics() metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	with := promauto.With(registry)
	return metrics{
		registry: registry,
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "dandy_http_requests_total", Help: "Requests answered."}, []string{"route", "code"}),
		durations: with.NewHistogram(prometheus.HistogramOpts{
			Name: "dandy_http_request_duration_seconds", Help: "Time to answer a request, websockets aside.",
			Buckets: []float64{0.005, 0.025, 0.1, 0.5, 2.5, 10, 60}, // from a cached page to a large upload
		}),
		in:  with.NewCounter(prometheus.CounterOpts{Name: "dandy_http_received_bytes_total", Help: "Bytes of request bodies."}),
		out: with.NewCounter(prometheus.CounterOpts{Name: "dandy_http_sent_bytes_total", Help: "Bytes of response bodies."}),
	}
}

func (m *metrics) count(x *exchange, took time.Duration) {
	m.requests.WithLabelValues(x.route, strconv.Itoa(x.status)).Inc()
	m.in.Add(float64(x.in))
	m.out.Add(float64(x.out))
	if x.status != http.StatusSwitchingProtocols { // a socket's life is no latency
		m.durations.Observe(took.Seconds())
	}
}

func (a *API) writeMetrics(w http.ResponseWriter, r *http.Request) error {
	counts, err := a.Store.Counts()
	if err != nil {
		return err
	}
	rooms, people := a.Rooms.Counts()
	a.mu.Lock()
	sockets := a.sockets
	a.mu.Unlock()

	present := prometheus.NewRegistry()
	with := promauto.With(present)
	gauge := func(name, help string, value int64) {
		with.NewGauge(prometheus.GaugeOpts{Name: name, Help: help}).Set(float64(value))
	}
	gauge("dandy_traces", "Entries of the library.", counts.Traces)
	gauge("dandy_live_traces", "Streams that have not ended.", counts.Streams)
	gauge("dandy_stored_bytes", "Bytes counted against the quota.", counts.Bytes)
	gauge("dandy_quota_bytes", "The quota.", counts.Quota)
	gauge("dandy_websockets", "Open websockets.", int64(sockets))
	gauge("dandy_rooms", "Rooms with people in them.", int64(rooms))
	gauge("dandy_room_people", "People in rooms.", int64(people))
	with.NewCounter(prometheus.CounterOpts{Name: "dandy_room_changes_total", Help: "Changes of view in rooms."}).Add(float64(a.Rooms.Changes.Load()))
	promhttp.HandlerFor(prometheus.Gatherers{a.metrics.registry, present}, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	return nil
}
