Feature: Cart
  Scenario: Remove
    Given my cart contains "milk"
    When I clear my cart
    Then my cart should be empty
