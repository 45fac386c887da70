package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"podplace.dev/podplace/internal/config"
	"podplace.dev/podplace/internal/finding"
	"podplace.dev/podplace/internal/manifest"
	"podplace.dev/podplace/internal/source"
	"podplace.dev/podplace/transformer/v1alpha1"
)

// ruleFlags are those of every command that applies rules.
type ruleFlags struct {
	configs, excludedPaths []string
	// settings holds the values given for each config.Setting.
	settings map[string][]string
	results  resultFlags
	// rulesInSpec says, once spec has read the configs, that they have rules and the first is a PodPlacement.
	rulesInSpec bool
	// recordName is, once spec has read the configs, the name that edits are recorded under.
	recordName string
}

func addRuleFlags(cmd *cobra.Command) *ruleFlags {
	f := addSettingFlags(cmd, func(config.Setting) bool { return true })
	complete(cmd, "preset", config.PresetNames()...)
	return f
}

// addSettingFlags is addRuleFlags for a command that takes only some of the settings.
func addSettingFlags(cmd *cobra.Command, takes func(config.Setting) bool) *ruleFlags {
	f := &ruleFlags{settings: map[string][]string{}}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.configs, "config", "c", nil, "read the rules from the PodPlacement in `FILE`")
	for _, s := range config.Settings {
		if !takes(s) {
			continue
		}
		flag := flags.VarPF(settingFlag{s, f.settings}, s.Name, map[string]string{"namespace": "n"}[s.Name], s.Usage)
		if s.Bool {
			flag.NoOptDefVal = strconv.FormatBool(true)
		}
	}
	flags.StringArrayVar(&f.excludedPaths, "exclude-path", nil,
		"do not read the paths that match `GLOB`, as in .gitignore")
	f.results.addTo(cmd)
	complete(cmd, "ignore", finding.Strings(finding.Warnings)...)
	return f
}

func complete(cmd *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// makesRule reports whether any flag that belongs to a rule was given.
func (f *ruleFlags) makesRule() bool {
	return slices.ContainsFunc(config.Settings, func(s config.Setting) bool {
		return !s.Global && f.settings[s.Name] != nil
	})
}

// spec returns the config that the flags give. It may have no rules.
func (f *ruleFlags) spec(reader source.Reader) (v1alpha1.Spec, error) {
	files, err := openConfigs(reader, f.configs)
	if err != nil {
		return v1alpha1.Spec{}, err
	}
	base, err := joinConfigs(files, f.makesRule() || f.settings["record"] != nil)
	if err != nil {
		return base.Spec, err
	}
	if f.makesRule() && len(base.Spec.Rules) > 0 {
		return base.Spec, badFlags("rules come from --config or from flags, not both; add the rule to the file")
	}
	f.rulesInSpec = base.Kind == v1alpha1.ConfigKind && len(base.Spec.Rules) > 0
	spec, problems := config.ApplySettings(base.Spec, f.settings)
	var findings finding.List
	for _, p := range problems {
		at := finding.Location{Field: "--" + p.Path.String()}
		findings = append(findings, at.Finding(finding.InvalidConfig, "%s", p.Message))
	}
	if len(findings) == 0 && f.makesRule() && len(spec.Rules) == 0 {
		return spec, badFlags("the target and exclude flags narrow a rule, but no flag makes a change; " +
			"add one, such as --tolerate")
	}
	if len(findings) == 0 && spec.Record && !f.makesRule() {
		f.recordName, findings = config.SharedName(files...)
	}
	return spec, findings.Err()
}

func openConfigs(reader source.Reader, paths []string) ([]*manifest.Stream, error) {
	var files []*manifest.Stream
	for _, path := range paths {
		file, err := reader.Stream(path, finding.InvalidConfig)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// joinConfigs reads the configs in files as one. With partial, they need no rules.
func joinConfigs(files []*manifest.Stream, partial bool) (v1alpha1.Config, error) {
	read := config.Read
	if partial || len(files) == 0 {
		read = config.ReadPartial
	}
	c, findings := read(files...)
	return c, findings.Err()
}

func badFlags(message string) error {
	return finding.List{finding.New(finding.InvalidConfig, "%s", message)}
}

// settingFlag collects the values of one config.Setting.
type settingFlag struct {
	setting config.Setting
	into    map[string][]string
}

func (settingFlag) String() string { return "" }

func (f settingFlag) Type() string {
	if f.setting.Bool {
		return "bool"
	}
	return "stringArray"
}

func (f settingFlag) Set(value string) error {
	f.into[f.setting.Name] = append(f.into[f.setting.Name], value)
	return nil
}

// addOutputFlag adds -o, whose default is the first of formats.
func addOutputFlag(cmd *cobra.Command, formats []string) *string {
	format := cmd.Flags().StringP("output", "o", formats[0], "the `FORMAT`: "+strings.Join(formats, ", "))
	complete(cmd, "output", formats...)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if slices.Contains(formats, *format) {
			return nil
		}
		return fmt.Errorf("%q is not an output format; %s", *format, finding.Suggest(*format, formats))
	}
	return format
}

// mebibytes is the value of --max-input.
type mebibytes uint32

func (m *mebibytes) String() string { return strconv.Itoa(int(*m)) }
func (*mebibytes) Type() string     { return "MiB" }

func (m *mebibytes) Set(text string) error {
	n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimSuffix(text, "B"), "Mi"), 10, 32)
	if err != nil || n == 0 {
		return errors.New("give a whole number of MiB, such as 512")
	}
	*m = mebibytes(n)
	return nil
}
