//go:build !js

// Package refusal is the kind of error that a client is told about, with the
// HTTP status that fits it. Every other error is the server's own business.
package refusal

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// An Error is a refusal. Its JSON form is the body of every failed request.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// New returns a refusal with a formatted message.
func New(status int, format string, args ...any) error {
	return &Error{status, fmt.Sprintf(format, args...)}
}

// Of returns what a client may be told of err.
func Of(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{http.StatusInternalServerError, "the server failed; its log says why"}
}

// Is reports whether err is a refusal with the given status.
func Is(err error, status int) bool { return err != nil && Of(err).Status == status }

// Write answers a request with err.
func Write(w http.ResponseWriter, err error) {
	e := Of(err)
	h := w.Header()
	h.Set("Content-Type", "application/json")
	switch e.Status {
	case http.StatusUnauthorized:
		h.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		h.Set("Retry-After", "1")
	}
	w.WriteHeader(e.Status)
	_ = json.NewEncoder(w).Encode(e) // the client has gone
}
