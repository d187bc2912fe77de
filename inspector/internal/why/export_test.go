//go:build !js

package why

// Investigate lets a test say which classes are unavailable.
var Investigate = investigate
