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
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/time/rate"
)

const (
	// postGap is Slack's limit of a message a second, and the first pause after a failure.
	postGap = time.Second
	// postRetries, with pauses that double, take a quarter of a minute.
	postRetries = 4
	// maxRetryAfter is the longest that a soak stands still for a rate limit. A later pass tries again.
	maxRetryAfter = 2 * time.Minute
	postTimeout   = 15 * time.Second
	// postGrace lets a message finish after Ctrl-C, or nobody would know whether it had arrived.
	postGrace = 3 * time.Second
	// maxSlackText is what Slack shows as one message, and maxSlackPart a summary's or a recipe's share of it.
	maxSlackText, maxSlackPart = 4000, 1200
)

// A webhook is one of Slack's incoming webhooks. Its address is a secret, which no message repeats.
type webhook struct {
	address string
	digest  string
	client  *retryablehttp.Client
	pace    *rate.Limiter

	closed  time.Time       // until when it is left alone
	refused map[string]bool // messages that must not be sent again
}

func newWebhook(address string) (*webhook, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the webhook must be an address that begins with https:// or http://")
	}
	client := &retryablehttp.Client{
		// A redirect would turn the message into a GET.
		HTTPClient:   &http.Client{Timeout: postTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		RetryWaitMin: postGap, RetryWaitMax: maxRetryAfter, RetryMax: postRetries,
		Backoff: retryablehttp.DefaultBackoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(_ context.Context, resp *http.Response, err error) (bool, error) {
			return err != nil || isPassing(resp) && askedPause(resp) <= maxRetryAfter, nil
		},
	}
	sum := sha256.Sum256([]byte(address))
	return &webhook{address: address, digest: fmt.Sprintf("%x", sum[:8]), client: client, pace: rate.NewLimiter(rate.Every(postGap), 1), refused: map[string]bool{}}, nil
}

func isPassing(resp *http.Response) bool {
	return resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusRequestTimeout || resp.StatusCode >= 500
}

// askedPause is what Retry-After says, or zero.
func askedPause(resp *http.Response) time.Duration {
	return retryablehttp.DefaultBackoff(0, 0, 0, resp)
}

// post sends a message. It waits as long as a 429 asks, backs off from an error of the
// server or the network, and never repeats what was refused. It reports a failure once.
func (w *webhook) post(ctx context.Context, text string) (sent bool, err error) {
	if w.refused[text] || time.Now().Before(w.closed) {
		return false, nil
	}
	if err := w.pace.Wait(ctx); err != nil {
		return false, err
	}
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(postGrace, cancel) })()
	body, _ := json.Marshal(map[string]string{"text": text}) // strings always can be
	req, err := retryablehttp.NewRequestWithContext(patient, http.MethodPost, w.address, body)
	if err != nil {
		return false, errors.New("the webhook's address is malformed")
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := w.client.Do(req)
	if err != nil {
		if named, ok := errors.AsType[*url.Error](err); ok {
			err = named.Err
		}
		return false, w.closeFor(0, fmt.Errorf("cannot reach the webhook: %w", err))
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 == 2 {
		return true, nil
	}
	reason, _ := io.ReadAll(io.LimitReader(resp.Body, 100)) // the status says enough without it
	err = fmt.Errorf("the webhook answered %d %q", resp.StatusCode, bytes.TrimSpace(reason))
	if isPassing(resp) {
		return false, w.closeFor(askedPause(resp), err)
	}
	w.refused[text] = true
	return false, err
}

func (w *webhook) closeFor(asked time.Duration, cause error) error {
	w.closed = time.Now().Add(max(asked, retryEvery/2))
	return fmt.Errorf("%w; what is not posted is tried again while the soak runs, and by the next", cause)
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
	text := strings.Join(lines, "\n")
	link := "<" + strings.ReplaceAll(slackEscapes.Replace(site+f.Link), "|", "%7C") + "|Open it in the inspector>"
	switch {
	case f.Link == "":
		return text
	case len(text)+len(link) < maxSlackText:
		return text + "\n" + link
	default:
		return text + "\nIts link is too long for a message, and is in the soak's report. With --server, links are short."
	}
}
