Gem::Specification.new do |spec|
  spec.name = "receipts"
  spec.version = "0.1.0"
  spec.summary = "Prints and mails the receipts of the shop."
  spec.authors = ["The shop"]
  spec.files = Dir["lib/**/*.rb"]
  spec.required_ruby_version = ">= 3.2"
end
