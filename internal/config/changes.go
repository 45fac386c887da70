package config

import (
	"maps"
	"slices"

	"podplace.dev/podplace/internal/tree"
	"podplace.dev/podplace/internal/validate"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// checkChanges checks the values that a rule would write.
func checkChanges(c *validate.Checker, at tree.Path, change v1alpha1.Rule) {
	for i, t := range change.Tolerations.Add {
		c.Toleration(at.Key("tolerations", "add").Item(i), t)
	}
	for i, p := range change.Tolerations.Remove {
		checkTolerationPattern(c, at.Key("tolerations", "remove").Item(i), p)
	}
	c.Labels(at.Key("nodeSelector", "set"), change.NodeSelector.Set)
	c.Labels(at.Key("nodeSelector", "setIfAbsent"), change.NodeSelector.SetIfAbsent)
	for i, key := range change.NodeSelector.Remove {
		c.Key(at.Key("nodeSelector", "remove").Item(i), key)
	}
	checkAffinityChange(c, at.Key("nodeAffinity"), change.NodeAffinity)
	for _, old := range slices.Sorted(maps.Keys(change.RenameKeys)) {
		at, key := at.Key("renameKeys", old), change.RenameKeys[old]
		c.Key(at, old)
		c.Key(at, key)
		if _, again := change.RenameKeys[key]; again {
			c.Fail(at, "%q is itself renamed here; give each key its final name", key)
		}
	}
}

func checkAffinityChange(c *validate.Checker, at tree.Path, change v1alpha1.NodeAffinity) {
	if r := change.RequiredToPreferred; r != nil {
		at := at.Key("requiredToPreferred")
		if len(r.Keys) == 0 {
			c.Fail(at.Key("keys"), `list the label keys to relax, or "*"`)
		}
		for i, key := range r.Keys {
			if key != "*" {
				c.Key(at.Key("keys").Item(i), key)
			}
		}
		if r.Weight != nil {
			c.Weight(at, *r.Weight)
		}
	}
	for i, r := range change.Require {
		c.Requirement(at.Key("require").Item(i), r)
	}
	c.Preferences(at.Key("prefer"), change.Prefer)
	for i, key := range change.Remove {
		c.Key(at.Key("remove").Item(i), key)
	}
	c.Affinity(at.Key("set"), change.Set)
}

func checkTolerationPattern(c *validate.Checker, at tree.Path, p v1alpha1.TolerationPattern) {
	if p == (v1alpha1.TolerationPattern{}) {
		c.Fail(at, `an empty entry would remove every toleration; give a key, or key: "" for the wildcards`)
	}
	if p.Key != nil && *p.Key != "" {
		c.Key(at.Key("key"), *p.Key)
	}
	if p.Operator != nil {
		validate.OneOf(c, at.Key("operator"), "an operator", *p.Operator, validate.TolerationOperators)
	}
	if p.Effect != nil && *p.Effect != "" {
		validate.OneOf(c, at.Key("effect"), "an effect", *p.Effect, validate.Effects)
	}
}
