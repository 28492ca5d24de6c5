Feature: Cart
  Scenario: Remove
    Given my cart contains "milk" and "eggs"
    When I remove "milk" from my cart
    Then my cart should only contain "eggs"
