# frozen_string_literal: true

require_relative "printer"

module Receipts
  module Printers
    # Mails the receipt to the customer.
    class Email < Printer
      prepend Retrying

      # A mail that waits in the outbox.
      Letter = Struct.new(:to, :subject, :body)

      def initialize(outbox)
        @outbox = outbox
      end

      def deliver(receipt)
        raise Undelivered, "the customer gave no address" unless receipt.email

        @outbox << Letter.new(receipt.email, "Receipt #{receipt.number}", layout(receipt))
      end
    end
  end
end
