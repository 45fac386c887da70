//go:build e2e

package cluster_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

// A field says where a value goes in a rule, and where in a pod spec.
type field struct{ name, rule, podSpec string }

var (
	toleration  = field{"toleration", `{tolerations: {add: [%s]}}`, `{tolerations: [%s]}`}
	selector    = field{"selector", `{nodeSelector: {set: %s}}`, `{nodeSelector: %s}`}
	requirement = field{
		"requirement", `{nodeAffinity: {require: [%s]}}`, inAffinity(requiring(`[{matchExpressions: [%s]}]`)),
	}
	terms      = field{"terms", `{nodeAffinity: {set: ` + requiring(`%s`) + `}}`, inAffinity(requiring(`%s`))}
	constraint = field{"constraint", `{topologySpread: {add: [%s]}}`, `{topologySpreadConstraints: [%s]}`}
	preference = field{
		"preference", `{nodeAffinity: {prefer: [%s]}}`,
		inAffinity(`{preferredDuringSchedulingIgnoredDuringExecution: [%s]}`),
	}
)

func inAffinity(nodeAffinity string) string {
	return `{affinity: {nodeAffinity: ` + nodeAffinity + `}}`
}

func requiring(terms string) string {
	return `{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ` + terms + `}}`
}

// An outcome says who accepts a value and, if the two differ on purpose, why.
type outcome struct {
	server, podplace bool
	why              string
}

var (
	good = outcome{server: true, podplace: true}
	bad  = outcome{}

	alpha = outcome{
		podplace: true, why: "Lt and Gt tolerations are behind a feature gate that the user's cluster may have on",
	}
	emptyTerm  = outcome{server: true, why: "an empty term matches no node, so podplace never writes one"}
	notANumber = outcome{server: true, why: "the scheduler cannot parse the bound, so the term would match no node"}
	badLabel   = outcome{
		server: true, why: "the server checks values only in required terms, but no node can have such a label",
	}
)

var longest = strings.Repeat("x", 63)

// soft is the start of a valid spread constraint.
const soft = `{topologyKey: a, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, `

var validationCases = []struct {
	field field
	value string
	want  outcome
}{
	{toleration, `{key: a}`, good},
	{toleration, `{key: a, value: b}`, good},
	{toleration, `{key: example.com/a, operator: Equal, value: b, effect: NoSchedule}`, good},
	{toleration, `{key: a, operator: Exists, effect: PreferNoSchedule}`, good},
	{toleration, `{operator: Exists}`, good},
	{toleration, `{operator: Exists, effect: NoExecute, tolerationSeconds: 0}`, good},
	{toleration, `{key: a, effect: NoExecute, tolerationSeconds: -1}`, good},
	{toleration, `{key: ` + longest + `, value: ` + longest + `}`, good},
	{toleration, `{}`, bad},
	{toleration, `{effect: NoSchedule}`, bad},
	{toleration, `{operator: Equal, value: b}`, bad},
	{toleration, `{key: a, operator: Exists, value: b}`, bad},
	{toleration, `{key: a, operator: exists}`, bad},
	{toleration, `{key: a, operator: In, value: b}`, bad},
	{toleration, `{key: a, effect: NoExcute}`, bad},
	{toleration, `{key: a, effect: noschedule}`, bad},
	{toleration, `{key: a, tolerationSeconds: 0}`, bad},
	{toleration, `{key: a, effect: NoSchedule, tolerationSeconds: 60}`, bad},
	{toleration, `{key: "a b"}`, bad},
	{toleration, `{key: Example.com/a}`, bad},
	{toleration, `{key: a/b/c}`, bad},
	{toleration, `{key: x` + longest + `}`, bad},
	{toleration, `{key: a, value: x` + longest + `}`, bad},
	{toleration, `{key: a, value: "-b"}`, bad},
	{toleration, `{key: a, operator: Gt, value: b}`, bad},
	{toleration, `{key: a, operator: Gt, value: "5"}`, alpha},
	{toleration, `{key: a, operator: Lt, value: "5"}`, alpha},

	{selector, `{example.com/a: b}`, good},
	{selector, `{a: ""}`, good},
	{selector, `{"": b}`, bad},
	{selector, `{a: b/c}`, bad},

	{requirement, `{key: a, operator: In, values: [b, c]}`, good},
	{requirement, `{key: a, operator: In, values: [b, b]}`, good},
	{requirement, `{key: a, operator: NotIn, values: [""]}`, good},
	{requirement, `{key: a, operator: Exists}`, good},
	{requirement, `{key: a, operator: DoesNotExist, values: []}`, good},
	{requirement, `{key: a, operator: Gt, values: ["5"]}`, good},
	{requirement, `{key: a, operator: Lt, values: ["007"]}`, good},
	{requirement, `{key: a}`, bad},
	{requirement, `{operator: Exists}`, bad},
	{requirement, `{key: "a b", operator: Exists}`, bad},
	{requirement, `{key: a, operator: Equal, values: [b]}`, bad},
	{requirement, `{key: a, operator: In}`, bad},
	{requirement, `{key: a, operator: NotIn, values: []}`, bad},
	{requirement, `{key: a, operator: In, values: ["b c"]}`, bad},
	{requirement, `{key: a, operator: Exists, values: [b]}`, bad},
	{requirement, `{key: a, operator: DoesNotExist, values: [b]}`, bad},
	{requirement, `{key: a, operator: Gt}`, bad},
	{requirement, `{key: a, operator: Lt, values: ["1", "2"]}`, bad},
	{requirement, `{key: a, operator: Gt, values: ["-1"]}`, bad},
	{requirement, `{key: a, operator: Gt, values: [b]}`, notANumber},
	{requirement, `{key: a, operator: Lt, values: ["1.5"]}`, notANumber},

	{terms, `[{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]`, good},
	{terms, `[{matchFields: [{key: metadata.name, operator: NotIn, values: [a.b]}]}]`, good},
	{terms, `[{matchFields: [{key: metadata.name, operator: In, values: [a, b]}]}]`, bad},
	{terms, `[{matchFields: [{key: metadata.name, operator: In, values: [A]}]}]`, bad},
	{terms, `[{matchFields: [{key: metadata.name, operator: Exists}]}]`, bad},
	{terms, `[{matchFields: [{key: metadata.uid, operator: In, values: [a]}]}]`, bad},
	{terms, `[]`, bad},
	{terms, `[{}]`, emptyTerm},

	{preference, `{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}`, good},
	{preference, `{weight: 100, preference: {matchExpressions: [{key: a, operator: Exists}]}}`, good},
	{preference, `{weight: 0, preference: {matchExpressions: [{key: a, operator: Exists}]}}`, bad},
	{preference, `{weight: 101, preference: {matchExpressions: [{key: a, operator: Exists}]}}`, bad},
	{preference, `{weight: 1, preference: {matchExpressions: [{key: a, operator: In}]}}`, bad},
	{preference, `{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}}`, badLabel},
	{preference, `{weight: 1, preference: {}}`, emptyTerm},

	{constraint, `{topologyKey: a, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, minDomains: 2}`, good},
	{constraint, soft + `nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor}`, good},
	{constraint, soft + `labelSelector: {matchLabels: {b: c}}, matchLabelKeys: [d]}`, good},
	{constraint, soft + `labelSelector: {matchExpressions: [{key: b, operator: Exists}]}}`, good},
	{constraint, `{topologyKey: a, maxSkew: 0}`, bad},
	{constraint, `{topologyKey: a, maxSkew: 2}`, bad},
	{constraint, `{maxSkew: 1, whenUnsatisfiable: DoNotSchedule}`, bad},
	{constraint, `{topologyKey: a, maxSkew: 0, whenUnsatisfiable: DoNotSchedule}`, bad},
	{constraint, `{topologyKey: a, maxSkew: 1, whenUnsatisfiable: Never}`, bad},
	{constraint, `{topologyKey: a, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, minDomains: 0}`, bad},
	{constraint, soft + `minDomains: 2}`, bad},
	{constraint, soft + `nodeTaintsPolicy: honor}`, bad},
	{constraint, soft + `labelSelector: {matchLabels: {b: "c d"}}}`, bad},
	{constraint, soft + `labelSelector: {matchExpressions: [{key: b, operator: Gt, values: ["1"]}]}}`, bad},
	{constraint, soft + `labelSelector: {matchExpressions: [{key: b, operator: In}]}}`, bad},
	{constraint, soft + `labelSelector: {}, matchLabelKeys: ["b c"]}`, bad},
	{constraint, soft + `labelSelector: {}}, ` + soft + `nodeTaintsPolicy: Honor}`, bad},
}

func TestValidationAgreesWithTheAPIServer(t *testing.T) {
	c := startAPIServer(t)
	for _, test := range validationCases {
		t.Run(test.field.name, func(t *testing.T) {
			serverErr := c.validatePod(t, fmt.Sprintf(test.field.podSpec, test.value))
			if (serverErr == nil) != test.want.server {
				t.Errorf("%s: want %+v, but the API server's error is %v", test.value, test.want, serverErr)
			}
			podplaceErr := validateRule(t, fmt.Sprintf(test.field.rule, test.value))
			if (podplaceErr == nil) != test.want.podplace {
				t.Errorf("%s: want %+v, but podplace's error is %v", test.value, test.want, podplaceErr)
			}
		})
	}
}

// validatePod returns the API server's validation error for a pod spec. Any other failure stops the test.
func (c *cluster) validatePod(t *testing.T, podSpec string) error {
	t.Helper()
	var spec corev1.PodSpec
	must(t, yaml.UnmarshalStrict([]byte(podSpec), &spec))
	err := c.call(t, http.MethodPost, collection(podType, "default")+dryRun, newPod("test", spec), nil)
	if r, ok := errors.AsType[*statusError](err); !ok || r.status != http.StatusUnprocessableEntity {
		must(t, err)
	}
	return err
}

// validateRule returns podplace's validation error for a rule. Any other failure stops the test.
func validateRule(t *testing.T, rule string) error {
	t.Helper()
	config := tempFile(t, "podplace.yaml",
		"apiVersion: podplace.dev/v1alpha1\nkind: PodPlacement\nspec: {rules: ["+rule+"]}\n")
	r := podplace(t, toJSON(t, newPod("test", corev1.PodSpec{})), "rewrite", "-c", config)
	message := r.stderr.String()
	if r.code == exitError && strings.HasPrefix(message, "error[invalid-config]") &&
		strings.Contains(message, "spec.rules[0].") {
		return errors.New(message)
	}
	r.output(t, 0)
	return nil
}
