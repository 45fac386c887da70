package pipeline

import "podplace.dev/podplace/internal/finding"

// WithPolicy applies the config's ignore and strict to findings that are not about its job.
func (c *Config) WithPolicy(findings finding.List) finding.List { return withPolicy(c.spec, findings) }
