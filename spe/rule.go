package spe

import "fmt"

// The limits of the memory flow controller.
const (
	// MaxTransfer is the most that one command or list element moves.
	MaxTransfer = 16 << 10
	// Quadword is the alignment and the unit of every transfer above 8 bytes.
	Quadword = 16
	// QueueDepth is the number of commands in flight before the next one stalls.
	QueueDepth = 16
	// Tags is the number of tag groups.
	Tags = 32
	// MaxListElements is the length of the longest DMA list.
	MaxListElements = 2048
)

// Rule is a rule of DMA, worded as what it requires. It is an error,
// so that errors.Is can tell which one a [RuleError] broke.
type Rule string

// The rules of DMA.
const (
	ErrSize        Rule = "a transfer is 1, 2, 4 or 8 bytes, or a multiple of 16"
	ErrTooLarge    Rule = "a transfer is at most 16 KB"
	ErrAlignment   Rule = "a transfer is aligned to 16 bytes, or to its size if that is smaller"
	ErrQuadword    Rule = "both ends of a transfer lie at the same offset within 16 bytes"
	ErrTag         Rule = "a tag is 0 to 31"
	ErrListLength  Rule = "a list has at most 2048 elements"
	ErrLocalBounds Rule = "a transfer lies within the 256 KB local store; the Cell would wrap around to its start, so this rule is the emulator's own"
	ErrUnmapped    Rule = "a transfer lies within mapped main memory"
)

// Error returns the rule's wording.
func (r Rule) Error() string { return string(r) }

// RuleError is a transfer that the hardware would refuse, or with
// [ErrLocalBounds] one that it would silently wrap around the local store.
type RuleError struct {
	// Command is the transfer; for a list, the offending element.
	Command Command
	// Rule is the rule that it breaks.
	Rule Rule
}

// Error names the transfer, its addresses and the rule.
func (e *RuleError) Error() string {
	c := e.Command
	return fmt.Sprintf("DMA %v of %d bytes at %v (local store %#x, tag %d) breaks a rule: %v",
		c.Direction, c.Size, c.Main, c.Local, c.Tag, e.Rule)
}

// Unwrap returns the rule.
func (e *RuleError) Unwrap() error { return e.Rule }

// Check returns a [RuleError] if the command breaks a rule. Whether its main
// address is mapped is known only when it is issued.
func (c Command) Check() error {
	if rule := c.broken(); rule != "" {
		return &RuleError{c, rule}
	}
	return nil
}

func (c *Command) broken() Rule {
	align := uint32(Quadword)
	switch {
	case c.Tag < 0 || c.Tag >= Tags:
		return ErrTag
	case c.Size > MaxTransfer:
		return ErrTooLarge
	case c.Size%Quadword == 0:
	case c.Size < Quadword && c.Size&(c.Size-1) == 0:
		align = c.Size
	default:
		return ErrSize
	}
	switch {
	case (c.Local|uint32(c.Main))&(align-1) != 0:
		return ErrAlignment
	case (c.Local^uint32(c.Main))%Quadword != 0:
		return ErrQuadword
	case c.Local > LocalStoreSize-c.Size:
		return ErrLocalBounds
	}
	return ""
}
