package fit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"podplace.dev/podplace/internal/config"
	"podplace.dev/podplace/internal/placement"
	"podplace.dev/podplace/internal/shorthand"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// A Remedy is a change that was tried and would place a pod, in both ways to give it. It may be empty.
type Remedy struct {
	Flags string
	// Rules are entries for a config's spec.rules.
	Rules string
}

// A fix is a change, and the flags and the rule that make it.
type fix struct {
	flags  []string
	rule   string
	change placement.Change
}

// presetFix returns the fix of a preset that is one rule with no targets.
func presetFix(name string) func() fix {
	return sync.OnceValue(func() fix {
		change := placement.ChangeOf(config.PresetRules(name)[0])
		return fix{flags: []string{"--preset " + name}, rule: "{preset: " + name + "}", change: change}
	})
}

// relaxation returns the fix that prefers a label instead of requiring it.
func relaxation(key string) fix {
	relax := &v1alpha1.RequiredToPreferred{Keys: []string{key}}
	return fix{
		flags:  []string{"--required-to-preferred " + key},
		rule:   fmt.Sprintf("{nodeAffinity: {requiredToPreferred: {keys: [%q]}}}", key),
		change: placement.Change{NodeAffinity: v1alpha1.NodeAffinity{RequiredToPreferred: relax}},
	}
}

func remedyOf(fixes ...fix) Remedy {
	var flags, rules []string
	for _, f := range fixes {
		if f.flags != nil {
			flags, rules = append(flags, f.flags...), append(rules, f.rule)
		}
	}
	return Remedy{Flags: strings.Join(flags, " "), Rules: strings.Join(rules, " and ")}
}

var deprecatedLabels, hypershift = presetFix("deprecated-labels"), presetFix("hypershift")

func successors() map[string]string {
	return deprecatedLabels().change.RenameKeys
}

// remedy returns what lets the pod run on one of the groups, or with
// every set, on all of them. It tries each before it offers it, and prefers
// those that keep more of what the pod's author asked for.
func (c cluster) remedy(p *Pod, groups []*Group, every bool) Remedy {
	fixes := []fix{{}}
	if !every {
		fixes = append(fixes, deprecatedLabels(), hypershift())
		for _, key := range p.After.RequiredKeys() {
			// A pod does not start on another platform, wherever it is scheduled.
			if !strings.HasSuffix(key, corev1.LabelOSStable) && !strings.HasSuffix(key, corev1.LabelArchStable) {
				fixes = append(fixes, relaxation(key))
			}
		}
	}
	for _, first := range fixes {
		relaxed := p.try(p.After, first.change)
		if first.flags != nil && (relaxed.Equivalent(p.After) || p.unpins(relaxed)) {
			continue
		}
		m := c.matcher(p, relaxed)
		for _, goal := range c.goals(p, m, groups, every) {
			second := toleration(m, goal)
			fixed := m
			if second.flags != nil {
				fixed = c.matcher(p, p.try(relaxed, second.change))
			}
			if !slices.ContainsFunc(goal, func(g *Group) bool { return !fixed.fits(c.candidate(p, g), g.taintsAfter) }) {
				return remedyOf(first, second)
			}
		}
	}
	return Remedy{}
}

// unpins reports whether relaxed lacks a requirement that the rules would put back.
func (p *Pod) unpins(relaxed placement.Placement) bool {
	return slices.ContainsFunc(p.After.RequiredKeys(), func(key string) bool {
		return slices.Contains(p.Pinned, key) && !slices.Contains(relaxed.RequiredKeys(), key)
	})
}

// try returns what a change makes of a placement, as the engine would write it.
func (p *Pod) try(own placement.Placement, change placement.Change) placement.Placement {
	outcome := change.Apply(own, p.Traits)
	if outcome.Clash != "" {
		return own
	}
	for _, f := range placement.Fields {
		if !outcome.Has(f) {
			outcome.Placement = outcome.With(f, p.Defaults)
		}
	}
	return outcome.Placement
}

// goals returns the sets of groups that a remedy may aim for, the least intrusive first.
func (c cluster) goals(p *Pod, m matcher, groups []*Group, every bool) [][]*Group {
	if every {
		return [][]*Group{groups}
	}
	cost := func(g *Group) (cost int) {
		for _, t := range g.taintsAfter {
			if m.repels(t) {
				cost++
			}
			// Any other pool is a better home than the control plane.
			role, isRole := strings.CutPrefix(t.Key, "node-role.kubernetes.io/")
			if m.repels(t) && isRole && (role == "control-plane" || role == "master") {
				cost += 100
			}
		}
		return cost
	}
	var goals [][]*Group
	for _, g := range groups {
		// Kubernetes sets its own taints on nodes that are cordoned or unhealthy, which tolerating does not fix.
		unhealthy := slices.ContainsFunc(g.taints, func(t corev1.Taint) bool {
			return m.repels(t) && strings.HasPrefix(t.Key, "node.kubernetes.io/")
		})
		if node := c.candidate(p, g); node != nil && !unhealthy && matches(m.required, node) {
			goals = append(goals, []*Group{g})
		}
	}
	slices.SortStableFunc(goals, func(a, b []*Group) int { return cost(a[0]) - cost(b[0]) })
	return goals
}

// toleration returns the fix that tolerates what repels the pod from the groups.
func toleration(m matcher, groups []*Group) fix {
	var (
		f      fix
		quoted []string
	)
	for _, g := range groups {
		for _, taint := range g.taintsAfter {
			flag := "--tolerate " + taint.ToString()
			t, err := shorthand.ParseToleration(taint.ToString())
			if err == nil && m.repels(taint) && !slices.Contains(f.flags, flag) {
				f.flags, f.change.Tolerations.Add = append(f.flags, flag), append(f.change.Tolerations.Add, t)
				quoted = append(quoted, fmt.Sprintf("%q", taint.ToString()))
			}
		}
	}
	f.rule = "{tolerations: {add: [" + strings.Join(quoted, ", ") + "]}}"
	return f
}
