# Writes the table of Ruby's core and standard-library classes from a real interpreter:
#
#   ruby tools/ruby_classes.rb > extractor/languages/ruby/resolving/standard.json
#
# Each library is loaded in a process of its own, so that none leaves its patches on the core.

LIBRARIES = %w[
  benchmark bigdecimal csv date delegate digest erb etc fileutils forwardable ipaddr json logger
  minitest monitor net/ftp net/http net/smtp observer open-uri open3 openssl optparse ostruct
  pathname pp prism pstore psych rake rake/packagetask rake/tasklib rake/testtask resolv ripper
  rubygems rubygems/command rubygems/user_interaction securerandom shellwords singleton socket
  stringio strscan tempfile time timeout tsort uri weakref yaml zlib
].freeze

# A module, so that its methods do not show up as Object's.
module Survey
  NAME = Module.instance_method(:name)

  module_function

  def name_of(mod) = NAME.bind_call(mod)

  def description(mod)
    parent = mod.superclass if mod.is_a?(Class)
    parent = parent.superclass while parent && !name_of(parent)
    own = mod.ancestors[0, mod.ancestors.size - (parent ? parent.ancestors.size : 0)]
    methods = mod.instance_methods(false) + mod.private_instance_methods(false)
    {
      "kind" => mod.is_a?(Class) ? "class" : "module",
      "superclass" => parent && name_of(parent),
      "segment" => own.filter_map { name_of(_1) }.grep_v(/#/),
      "methods" => methods.sort.join(" ")
    }
  end

  # Every constant path that holds a class or module, as its description or the name that it aliases.
  def constants_by_path
    found = {}
    pending = [Object]
    while (owner = pending.shift)
      owner.constants(false).sort.each do |constant|
        next if constant == :Survey

        mod = owner.const_get(constant)
        next unless Module === mod && name_of(mod)&.match?(/\A[A-Z][\w:]*\z/)

        path = owner == Object ? constant.to_s : "#{name_of(owner)}::#{constant}"
        pending << mod if path == name_of(mod) && mod != Object
        found[path] = name_of(mod) unless path == name_of(mod)
        mod.ancestors.each do |ancestor|
          name = name_of(ancestor)
          found[name] ||= description(ancestor) if name && !name.include?("#")
        end
      rescue LoadError, NameError, SystemExit
        next # An autoload that needs something that is not installed.
      end
    end
    found
  end
end

if ARGV == ["--survey"]
  $stdout.binmode.write(Marshal.dump(Survey.constants_by_path))
  exit
end

require "json"

survey = lambda do |*flags|
  Marshal.load(IO.popen([RbConfig.ruby, "-W0", *flags, __FILE__, "--survey"], "rb", &:read))
end

core = survey.call("--disable-gems")
with_rubygems = survey.call
table = core.dup
loaded_by = Hash.new { |libraries, name| libraries[name] = [] }
LIBRARIES.each do |library|
  survey.call("-r#{library}").each do |name, entry|
    next if core.key?(name) || name.start_with?("Bundler")

    # Ruby loads rubygems as it starts, whatever the library.
    is_its_own = name.start_with?(library.start_with?("rubygems") ? "Gem" : library.capitalize)
    next if with_rubygems.key?(name) && !is_its_own

    table[name] ||= entry
    loaded_by[name] << library
  end
end

aliases, classes = table.sort.partition { |_, entry| entry.is_a?(String) }
classes = classes.map { |name, entry| [name, entry.merge("libraries" => loaded_by[name])] }
lines = ->(pairs) { pairs.map { |key, value| "#{key.to_json}:#{value.to_json}" }.join(",\n") }
puts %({"ruby":#{RUBY_VERSION.to_json},\n"aliases":{\n#{lines[aliases]}\n},)
puts %("classes":{\n#{lines[classes]}\n}})
