Feature: Several calls, and no way to share out the change
  Scenario: A morning
    Given the total is 10
    When the clerk opens
    And the clerk sweeps
    Then the total should be 47
