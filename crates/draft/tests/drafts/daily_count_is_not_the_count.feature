Feature: Meter
  Scenario: Call
    Given the daily count is 4
    When a call is made
    Then the daily count should be 5
  Scenario: Service
    Given the count is 900
    When the engineer resets it
    Then the count should be 0
