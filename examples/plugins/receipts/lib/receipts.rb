# frozen_string_literal: true

require_relative "receipts/errors"
require_relative "receipts/receipt"
require_relative "receipts/printers/paper"
require_relative "receipts/printers/email"

# Prints and mails the receipts of the shop.
module Receipts
  # Hands a receipt over on paper, or by mail when the printer fails.
  def self.issue(receipt, device:, outbox:)
    Printers::Paper.new(device).deliver(receipt)
  rescue Printers::Paper::OutOfPaper
    Printers::Email.new(outbox).deliver(receipt)
  end
end
