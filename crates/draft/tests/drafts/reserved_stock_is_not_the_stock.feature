Feature: Reserved stock
  Scenario: Reserve
    Given the reserved stock is 2
    When the customer reserves 3
    Then the reserved stock should be 5
  Scenario: Deliver
    Given the stock is 10
    When the supplier delivers 4
    Then the stock should be 14
