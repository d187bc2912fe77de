//go:build !js

package soak

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A slack is a mock that gives its scripted answers, and then takes every message.
type slack struct {
	url      string
	mutex    sync.Mutex
	requests int
	taken    []string
}

type reply struct {
	status     int // 0 drops the connection
	retryAfter string
}

func newSlack(t *testing.T, script ...reply) *slack {
	s := new(slack)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		var message struct{ Text string }
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%v, %v", err, r.Header)
		}
		if s.requests++; s.requests > len(script) {
			s.taken = append(s.taken, message.Text)
			return
		}
		answer := script[s.requests-1]
		if answer.status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Retry-After", answer.retryAfter)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(answer.status)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + "/services/secret"
	return s
}

func TestTheWebhookKeepsToSlacksRetryRules(t *testing.T) {
	down := reply{status: 503}
	for name, c := range map[string]struct {
		script []reply
		sent   bool
		pauses []time.Duration // in seconds, before each retry
	}{
		"takes it":               {nil, true, nil},
		"waits as long as asked": {[]reply{{429, "30"}, {429, "7"}}, true, []time.Duration{30, 7}},
		"backs off":              {[]reply{{500, ""}, {}, {429, "soon"}, {408, ""}}, true, []time.Duration{1, 2, 4, 8}},
		"gives up for now":       {[]reply{down, down, down, down, {}}, false, []time.Duration{1, 2, 4, 8}},
		"is not held for hours":  {[]reply{{429, "7200"}}, false, nil},
		"accepts a refusal":      {[]reply{{410, ""}}, false, nil},
		"follows no redirect":    {[]reply{{302, ""}}, false, nil},
	} {
		mock := newSlack(t, c.script...)
		hook, _ := newWebhook(mock.url)
		var pauses []time.Duration
		backoff := hook.client.Backoff
		hook.client.Backoff = func(least, most time.Duration, try int, resp *http.Response) time.Duration {
			pauses = append(pauses, backoff(least, most, try, resp)/time.Second)
			return 0
		}
		sent, err := hook.post(t.Context(), "text")
		if !sent {
			_, _ = hook.post(t.Context(), "text") // which must send nothing
		}
		mock.mutex.Lock() // for good: a dropped connection orders nothing
		if sent != c.sent || (err == nil) != sent || !slices.Equal(pauses, c.pauses) || mock.requests != len(pauses)+1 {
			t.Errorf("%s: sent %v, %v, pauses %d, %d requests", name, sent, err, pauses, mock.requests)
		}
		if err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestMessagesAreASecondApart(t *testing.T) {
	hook, _ := newWebhook(newSlack(t).url)
	began := time.Now()
	for range 2 {
		if sent, err := hook.post(t.Context(), "text"); !sent {
			t.Fatal(err)
		}
	}
	if took := time.Since(began); took < postGap*9/10 {
		t.Errorf("two took %v", took)
	}
}

func TestALongLinkIsSentWholeOrSaidToBeMissing(t *testing.T) {
	for length, want := range map[int]string{3000: strings.Repeat("x", 3000) + "|Open", 5000: "too long for a message"} {
		if text := slackText(Finding{Link: strings.Repeat("x", length)}, "build", "http://site.test/"); !strings.Contains(text, want) || len(text) > maxSlackText {
			t.Errorf("a link of %d bytes: %.200s", length, text)
		}
	}
}

func TestEachCauseIsPostedOnceAndEscaped(t *testing.T) {
	mock := newSlack(t, reply{429, "1"})
	o := toyOptions(t, 40, "fall", "1")
	o.Webhook = mock.url
	interrupt(t, o, 20)
	mustSoak(t, o)
	mustSoak(t, o)
	mustSoak(t, o)
	if len(mock.taken) != 1 {
		t.Fatalf("%q", mock.taken)
	}
	for _, want := range []string{"invariant (fall)", "&lt;!channel&gt; &amp; fell", "0-to-1", "<http://site.test/inspect.html#a=toy&amp;b=toy|"} {
		if !strings.Contains(mock.taken[0], want) {
			t.Errorf("no %q in %q", want, mock.taken[0])
		}
	}

	mended := o
	mended.Play = func(context.Context, []byte) ([]byte, error) { return []byte(`{"frames":1}`), nil }
	mustSoak(t, mended)
	if mustSoak(t, o); len(mock.taken) != 2 {
		t.Errorf("a cause that has come back: %q", mock.taken)
	}
}
