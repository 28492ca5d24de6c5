Feature: Retry
  Scenario: First failure
    Given the retry count is 0
    And the delay is 1 second
    When the request fails
    Then the retry count should be 1
    And the delay should be 2 seconds
  Scenario: Second failure
    Given the retry count is 1
    And the delay is 2 seconds
    When the request fails
    Then the retry count should be 2
    And the delay should be 4 seconds
  Scenario: Third
    Given the retry count is 2
    And the delay is 4 seconds
    When the request fails
    Then the retry count should be 3
    And the delay should be 8 seconds
  Scenario: Success
    Given the retry count is 2
    And the delay is 4 seconds
    When the request succeeds
    Then the retry count should be 0
    And the delay should be 1 second
