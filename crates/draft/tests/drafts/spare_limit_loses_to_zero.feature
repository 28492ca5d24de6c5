Feature: Idle limit
  Background:
    Given the capacity is 100
  Scenario: Small delivery
    Given the stock is 10
    When the supplier delivers 5
    Then the stock should be 15
  Scenario: Empty delivery
    Given the stock is 10
    When the supplier delivers 0
    Then the request should be refused
