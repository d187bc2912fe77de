//go:build !js

package soak

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// postGap is Slack's limit of a message a second, and the first pause after a failure.
	postGap = time.Second
	// postTries, with pauses that double, take a quarter of a minute.
	postTries = 5
	// maxRetryAfter is the longest that a soak stands still for a rate limit. A later pass tries again.
	maxRetryAfter = 2 * time.Minute
	postTimeout   = 15 * time.Second
	// maxSlackPart keeps a message with a link and a recipe under the 4,000 characters that Slack shows whole.
	maxSlackPart = 1200
)

// A webhook is one of Slack's incoming webhooks. Its address is a secret, which no message repeats.
type webhook struct {
	address string
	digest  string
	client  http.Client
	sleep   func(context.Context, time.Duration) error

	pause   time.Duration   // owed before the next message
	closed  time.Time       // until when it is left alone
	refused map[string]bool // messages that must not be sent again
}

func newWebhook(address string) (*webhook, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the webhook must be an address that begins with https:// or http://")
	}
	sum := sha256.Sum256([]byte(address))
	w := &webhook{address: address, digest: fmt.Sprintf("%x", sum[:8]), sleep: sleep, refused: map[string]bool{}}
	// A redirect would turn the message into a GET.
	w.client = http.Client{Timeout: postTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return w, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// post sends a message. It waits as long as a 429 asks, backs off from an error of the
// server or the network, and never repeats what was refused. It reports a failure once.
func (w *webhook) post(ctx context.Context, text string) (sent bool, err error) {
	if w.refused[text] || time.Now().Before(w.closed) {
		return false, nil
	}
	body, _ := json.Marshal(map[string]string{"text": text}) // strings always can be
	for try := 0; try < postTries && w.pause <= maxRetryAfter; try++ {
		if err := w.sleep(ctx, w.pause); err != nil {
			return false, err
		}
		var again bool
		var asked time.Duration
		if again, asked, err = w.send(ctx, body); !again {
			w.pause, w.refused[text] = postGap, err != nil
			return err == nil, err
		}
		w.pause = max(asked, postGap<<try)
	}
	w.pause, w.closed = 0, time.Now().Add(max(w.pause, retryEvery/2))
	return false, fmt.Errorf("%w; what is not posted is tried again while the soak runs, and by the next", err)
}

func (w *webhook) send(ctx context.Context, body []byte) (again bool, asked time.Duration, err error) {
	// Ctrl-C lets a message finish, or nobody would know whether it had arrived.
	req, err := http.NewRequestWithContext(context.WithoutCancel(ctx), http.MethodPost, w.address, bytes.NewReader(body))
	if err != nil {
		return false, 0, errors.New("the webhook's address is malformed")
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := w.client.Do(req)
	if err != nil {
		return true, 0, fmt.Errorf("cannot reach the webhook: %w", errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 == 2 {
		return false, 0, nil
	}
	reason, _ := io.ReadAll(io.LimitReader(resp.Body, 100)) // the status says enough without it
	again = resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusRequestTimeout || resp.StatusCode >= 500
	return again, retryAfter(resp.Header.Get("Retry-After")), fmt.Errorf("the webhook answered %d %q", resp.StatusCode, bytes.TrimSpace(reason))
}

// retryAfter reads seconds or a date, and is zero for anything else.
func retryAfter(header string) time.Duration {
	if n, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(n) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return 0
}

// slackEscapes covers Slack's three control characters. It has no escape for a
// backquote, which would end a block of code.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'")

func slackText(f Finding, build, site string) string {
	escape := func(text string) string { return slackEscapes.Replace(clip(text, maxSlackPart)) }
	lines := []string{
		fmt.Sprintf("*Soak found a new failure: %s* in frame %d, build %s", escape(f.Title()), f.Frame, escape(build)),
		escape(f.Summary),
	}
	if len(f.Recipe) > 0 {
		lines = append(lines, "```"+escape(f.Flags)+"```")
	}
	if link := site + f.Link; f.Link != "" && len(link) <= maxSlackPart {
		lines = append(lines, "<"+strings.ReplaceAll(escape(link), "|", "%7C")+"|Open it in the inspector>")
	}
	return strings.Join(lines, "\n")
}
