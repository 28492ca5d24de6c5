Feature: Range
  Scenario: Rates between 5 and 200 are accepted
    Given the rate is 10
    When the nurse sets the rate to 50
    Then the rate should be 50
  Scenario: Too low
    Given the rate is 10
    When the nurse sets the rate to 1
    Then the request should be refused
  Scenario: Too high
    Given the rate is 10
    When the nurse sets the rate to 300
    Then the request should be refused
