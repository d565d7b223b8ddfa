# Loads Ruby files, and writes what the interpreter made of them as JSON. It runs the code.
#
#   ruby ruby_oracle.rb OUTPUT.json FEATURE FILE...
#
# FEATURE is required first, as a user of the library would. A file that fails to load is listed.

output, feature, *files = ARGV
ARGV.clear
name_of = Module.instance_method(:name)
ancestors_of = Module.instance_method(:ancestors)
failed = []
[feature, *files].each do |file|
  require file
rescue ScriptError, StandardError, SystemExit
  failed << file
end

own_files = files.to_h { [File.realpath(_1), true] }
is_own = ->(location) { location&.first && own_files.key?(File.expand_path(location.first)) }
name = ->(mod) { name_of.bind_call(mod)&.then { _1 unless _1.include?("#") } }

modules = ObjectSpace.each_object(Module).select { name[_1] }
own = modules.select do |mod|
  is_own[Object.const_source_location(name[mod])] && Object.const_get(name[mod]).equal?(mod)
rescue NameError
  false
end

# Other libraries mix modules into core classes, as pp does into Object. The files cannot show that.
core = Marshal.load(IO.popen([RbConfig.ruby, "--disable-gems", "-e", <<~RUBY], "rb", &:read))
  named = ObjectSpace.each_object(Module).select(&:name)
  $stdout.binmode.write(Marshal.dump(named.to_h { [_1.name, _1.ancestors.map(&:name)] }))
RUBY
ancestors = lambda do |mod|
  all = ancestors_of.bind_call(mod)
  foreign = all.select { core.key?(name[_1]) }.flat_map do |base|
    base.ancestors.reject { core[name[base]].include?(name[_1]) }
  end
  (all - (foreign - own)).filter_map(&name)
end

classes = own.to_h do |mod|
  parent = mod.superclass if Class === mod
  parent = parent.superclass while parent && !name[parent]
  [name[mod], { superclass: parent && name[parent], ancestors: ancestors[mod] }]
end

require "json"
report = { ruby: RUBY_VERSION, classes: classes, known: modules.map(&name), failed: failed }
File.write(output, JSON.generate(report))
exit!(0) # Not the libraries' at_exit hooks.
