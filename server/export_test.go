//go:build !js

package server

import "github.com/dandyscope/dandyscope/server/internal/timeout"

// Timeouts lets a test shorten a timeout before it calls Serve.
func (s *Server) Timeouts() *timeout.Set { return &s.timeouts }
