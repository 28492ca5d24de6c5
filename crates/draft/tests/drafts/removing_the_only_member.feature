Feature: Cart
  Scenario: Remove
    Given my cart contains "milk"
    When I remove "milk" from my cart
    Then my cart should be empty
