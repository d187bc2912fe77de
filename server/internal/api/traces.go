//go:build !js

package api

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/server/internal/refusal"
	"github.com/dandyscope/dandyscope/server/internal/store"
	"github.com/dandyscope/dandyscope/server/internal/wire"
)

// A page of a list has this many rows, unless asked for up to maxPage.
const usualPage, maxPage = 50, 500

// maxOptions bounds the stored options for reading a file: a long pattern.
const maxOptions = 4 << 10

func (a *API) postTrace(w http.ResponseWriter, r *http.Request) error {
	if err := a.Store.Admit(r.ContentLength); err != nil {
		return err
	}
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return refusal.New(http.StatusUnsupportedMediaType, "send the file itself as the body, as curl --data-binary @FILE does")
	}
	query := r.URL.Query()
	name := query.Get("name")
	query.Del("name")
	if err := checkOptions(query.Encode()); err != nil {
		return err
	}
	t, err := a.Store.Put(r.Body, store.Upload{Name: name, Hints: query.Encode(), Key: r.Header.Get("Idempotency-Key"), Size: r.ContentLength})
	if err != nil {
		return err
	}
	hosted := wire.Hosted{ID: t.ID, Entry: t.Entry}
	if first, err := a.Store.Trace(t.ID, ""); err == nil && first.Name != t.Name {
		hosted.KnownAs = first.Name
	}
	return writeJSON(w, hosted)
}

func (a *API) listUses(w http.ResponseWriter, r *http.Request) error {
	uses, err := a.Store.Uses(r.PathValue("id"))
	if err != nil {
		return err
	}
	return writeJSON(w, uses)
}

func checkOptions(options string) error {
	if len(options) > maxOptions {
		return refusal.New(http.StatusBadRequest, "the options for reading the file are over %d KiB", maxOptions>>10)
	}
	return nil
}

func (a *API) getTrace(w http.ResponseWriter, r *http.Request) error {
	t, file, err := a.Store.Get(r.PathValue("id"), r.URL.Query().Get("entry"))
	if err != nil {
		return err
	}
	defer file.Close()
	h := w.Header()
	// Whatever the file holds, a browser only saves it.
	h.Set("Content-Type", "application/octet-stream")
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(t.Name, t.ID)}))
	h.Set("X-Trace-Name", url.PathEscape(t.Name))
	// Asking each time costs a 304, and lets a deletion take effect.
	h.Set("Cache-Control", "private, no-cache")
	h.Set("ETag", strconv.Quote(t.ID))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (a *API) listTraces(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(usualPage)))
	if err != nil || limit < 1 || limit > maxPage {
		return refusal.New(http.StatusBadRequest, "limit is a number from 1 to %d", maxPage)
	}
	after, err := strconv.ParseInt(cmp.Or(query.Get("after"), "0"), 10, 64)
	if err != nil || after < 0 {
		return refusal.New(http.StatusBadRequest, `after is the "next" of the page before`)
	}
	traces, err := a.Store.Traces(query.Get("q"), after, limit+1)
	if err != nil {
		return err
	}
	counts, err := a.Store.Counts()
	if err != nil {
		return err
	}
	page := map[string]any{"traces": traces, "total": counts.Traces, "used": counts.Bytes, "quota": counts.Quota}
	if len(traces) > limit {
		page["traces"], page["next"] = traces[:limit], strconv.FormatInt(traces[limit-1].Seq, 10)
	}
	return writeJSON(w, page)
}

func (a *API) listStreams(w http.ResponseWriter, _ *http.Request) error {
	streams, err := a.Store.LiveStreams()
	return answer(w, "streams", streams, err)
}
